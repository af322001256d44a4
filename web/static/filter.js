const TYPING_PAUSE_MS = 120;

/**
 * Shows the suggestions of /filter inside the "Add filter" menu, as one types.
 * Enter takes the first, and the arrow keys move through them.
 */
export function suggestFilters() {
  const menu = document.querySelector("details.add-filter");
  const form = menu?.querySelector("form");
  const input = menu?.querySelector("input[type=search]");
  const list = menu?.querySelector(".suggestions");
  if (!(menu instanceof HTMLDetailsElement && form && input instanceof HTMLElement && list)) {
    return;
  }
  let request = new AbortController();
  let timer = 0;

  /** @returns {Promise<boolean>} whether the list now answers what is typed */
  const refresh = async () => {
    clearTimeout(timer);
    request.abort();
    request = new AbortController();
    const { signal } = request;
    const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const html = await fetch(`/filter?${query}`, { signal })
      .then((response) => response.text())
      .catch(() => "");
    if (signal.aborted) {
      return false;
    }
    const found = new DOMParser().parseFromString(html, "text/html").getElementById("suggestions");
    list.replaceChildren(...(found?.children ?? ["The values could not be loaded. Reload the page."]));
    return true;
  };

  form.querySelector("button")?.remove();
  menu.addEventListener("toggle", () => {
    if (menu.open) {
      input.focus();
      refresh();
    }
  });
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await refresh()) {
      list.querySelector("a")?.click();
    }
  });
  menu.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      event.preventDefault();
      stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
  });
}
