/** Chart.js is loaded by a script tag, from its webjar. */
declare const Chart: typeof import("chart.js").Chart;
