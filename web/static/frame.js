/** @returns {NodeListOf<HTMLDetailsElement>} */
function openMenus() {
  return document.querySelectorAll("details.menu[open]");
}

/** A details element does not close by itself as a menu should. */
function closeMenus() {
  document.addEventListener("click", (event) => {
    for (const menu of openMenus()) {
      menu.open = event.composedPath().includes(menu);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      for (const menu of openMenus()) {
        menu.open = false;
        menu.querySelector("summary")?.focus();
      }
    }
  });
}

function searchOnSlash() {
  /** @type {HTMLInputElement | null} */
  const search = document.querySelector(".top [type=search]");
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !document.activeElement?.matches("input, textarea, select")) {
      event.preventDefault();
      search?.focus();
      search?.select();
    }
  });
}

/** On a phone, a row of tabs scrolls. */
function revealCurrentTabs() {
  for (const tab of document.querySelectorAll(":is(.place-tabs, .tabs) > [aria-current]")) {
    const row = tab.parentElement;
    row?.scrollBy(Math.max(0, tab.getBoundingClientRect().right - row.getBoundingClientRect().right), 0);
  }
}

export function enhanceFrame() {
  closeMenus();
  searchOnSlash();
  revealCurrentTabs();
}
