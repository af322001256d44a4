import { drawCharts } from "./charts.js";
import { acceptDroppedFiles } from "./drop.js";
import { suggestFilters } from "./filter.js";
import { enhanceFrame } from "./frame.js";
import { enhancePrinting } from "./print.js";
import { loadFragments } from "./fragments.js";

const PROGRESS_INTERVAL_MS = 2000;

function addCopyButtons() {
  for (const block of document.querySelectorAll(".copyable")) {
    const text = block.textContent ?? "";
    const button = document.createElement("button");
    button.textContent = "Copy";
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    });
    block.append(button);
  }
}

/** A picture that is wider than the screen starts at what the page is about. */
function centerLineage() {
  const picture = document.querySelector(".lineage");
  const subject = picture?.querySelector(".subject")?.getBoundingClientRect();
  if (picture && subject) {
    const frame = picture.getBoundingClientRect();
    picture.scrollLeft += subject.x + subject.width / 2 - (frame.x + frame.width / 2);
  }
}

/** @param {HTMLElement} banner */
async function followProgress(banner) {
  const response = await fetch("/status/progress");
  if (!response.ok) {
    banner.textContent = "Reload the page to follow the collection.";
    return;
  }
  const progress = await response.text();
  banner.textContent = progress || "Collection has finished. Reload the page to see it all.";
  if (progress) {
    setTimeout(() => followProgress(banner), PROGRESS_INTERVAL_MS);
  }
}

enhanceFrame();
enhancePrinting();
loadFragments();
drawCharts();
suggestFilters();
centerLineage();
addCopyButtons();
acceptDroppedFiles();
const banner = document.getElementById("progress");
if (banner) {
  followProgress(banner);
}
