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

/** Sends a pasted query with its line breaks, which end its comments, unless the server would refuse its length. */
function searchPastedSql() {
  const maxEncodedLength = 15000;
  /** @type {HTMLInputElement | null} */
  const search = document.querySelector(".top [type=search]");
  if (!search) return;
  let whole = search.defaultValue;
  const unspaced = (/** @type {string} */ text) => text.replace(/\s/g, "");
  const text = () => (/\n/.test(whole) && unspaced(whole) === unspaced(search.value) ? whole : search.value);
  search.addEventListener("paste", (event) => {
    whole = event.clipboardData?.getData("text") ?? "";
  });
  search.addEventListener("input", () => {
    // A form sends each line break as two characters, and the links of the results escape spaces.
    const sent = new URLSearchParams({ q: text().replace(/\r?\n/g, "\r\n") }).toString();
    const length = sent.replaceAll("+", "%20").length - "q=".length;
    search.setCustomValidity(
      length > maxEncodedLength
        ? "A search is at most 15,000 characters long, with spaces and most punctuation counting as three. Paste a part of the query."
        : "",
    );
  });
  search.form?.addEventListener("formdata", (event) => event.formData.set("q", text()));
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
  searchPastedSql();
  revealCurrentTabs();
}
