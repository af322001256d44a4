const INTERVAL_MS = 1000;

/** @typedef {{text: string, share: number | null}} Step */

/** A page that the reader has begun to use is not reloaded under them. */
let touched = false;
let timer = 0;

/** @param {Step[]} steps */
export function showProgress(steps) {
  const banner = document.getElementById("progress");
  const line = banner?.querySelector("p");
  const bar = banner?.querySelector("progress");
  if (!banner || !line || !bar) {
    return;
  }
  const text = steps.map((step) => step.text).join(" ");
  const share = steps[0]?.share ?? null;
  banner.hidden = false;
  bar.hidden = steps.length === 0;
  if (line.textContent?.trim() !== text) {
    line.textContent = text;
  }
  if (share === null) {
    bar.removeAttribute("value");
  } else {
    bar.value = share;
  }
}

function isShown() {
  return document.querySelector("#progress:not([hidden])") !== null;
}

/** @param {string} text */
function offerReload(text) {
  const link = document.createElement("a");
  link.href = location.pathname + location.search;
  link.textContent = "Reload the page";
  showProgress([]);
  document.querySelector("#progress p")?.append(text, " ", link);
}

function finish() {
  if (document.getElementById("upload-form")) {
    document.getElementById("progress")?.setAttribute("hidden", "");
  } else if (touched || document.querySelector("main form[method=post]")) {
    offerReload("That has finished.");
  } else {
    location.reload();
  }
}

/**
 * Asks the server until its work ends. A page that waits for data is reloaded once that begins or comes.
 * @param {boolean} untilStopped whether to go on while the server has nothing to tell
 */
export function pollProgress(untilStopped) {
  stopPolling();
  const mine = setTimeout(async () => {
    /** @type {{steps: Step[], loading: boolean, facts: number} | null} */
    const work = await fetch("/status/progress")
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (timer !== mine) {
      return;
    }
    const factsSeen = document.querySelector("[data-facts]")?.getAttribute("data-facts");
    if (!work) {
      offerReload("Querytab did not answer.");
    } else if (factsSeen && (factsSeen !== String(work.facts) || work.loading !== isShown())) {
      location.reload();
    } else if (work.steps.length > 0 && isShown()) {
      showProgress(work.steps);
      pollProgress(untilStopped);
    } else if (untilStopped || factsSeen) {
      pollProgress(untilStopped);
    } else {
      finish();
    }
  }, INTERVAL_MS);
  timer = mine;
}

export function stopPolling() {
  clearTimeout(timer);
  timer = 0;
}

export function followProgress() {
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    document.addEventListener(type, () => (touched = true), { once: true, passive: true });
  }
  if (isShown() || document.querySelector("[data-facts]")) {
    pollProgress(false);
  }
}
