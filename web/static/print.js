/** Shows the Print button, and fits charts to the paper, which Chart.js cannot measure in time. */
export function enhancePrinting() {
  /** @type {HTMLButtonElement | null} */
  const button = document.querySelector("button.print");
  if (button) {
    button.hidden = false;
    button.addEventListener("click", () => window.print());
  }
  matchMedia("print").addEventListener("change", () => {
    for (const canvas of document.querySelectorAll("canvas")) {
      Chart.getChart(canvas)?.resize();
    }
  });
}
