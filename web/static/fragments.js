/**
 * Replaces a placeholder by the HTML at its `data-fragment`. If that fails, its link is shown.
 *
 * @param {HTMLElement} placeholder
 */
async function load(placeholder) {
  placeholder.ariaBusy = "true";
  try {
    // A redirect would lead to the sign-in page, which does not belong in a panel.
    const response = await fetch(placeholder.dataset.fragment ?? "", { redirect: "error" });
    if (response.ok) {
      placeholder.outerHTML = await response.text();
    }
  } catch {
    // The link leads to the whole page, which says what is wrong.
  }
  placeholder.ariaBusy = "false";
}

export function loadFragments() {
  for (const placeholder of document.querySelectorAll("[data-fragment]")) {
    load(/** @type {HTMLElement} */ (placeholder));
  }
}
