/**
 * The import page's form, which carries the CSRF token. It is fetched if this is another page.
 * @returns {Promise<HTMLFormElement | null>}
 */
async function uploadForm() {
  if (!document.getElementById("upload-form")) {
    const html = await (await fetch("/import")).text();
    const form = new DOMParser().parseFromString(html, "text/html").getElementById("upload-form");
    if (form) {
      document.querySelector("main")?.replaceChildren(form);
    }
  }
  return document.forms.namedItem("upload-form");
}

/** @param {File[]} files */
async function upload(files) {
  const form = await uploadForm();
  const input = form?.elements.namedItem("files");
  if (!form || !(input instanceof HTMLInputElement)) {
    // Neither the demo nor a viewer may import, and the import page says so.
    location.assign("/import");
    return;
  }
  const chosen = new DataTransfer();
  for (const file of files) {
    chosen.items.add(file);
  }
  input.files = chosen.files;
  form.requestSubmit();
}

export function acceptDroppedFiles() {
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      document.body.classList.add("dropping");
    }
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const files = Array.from(event.dataTransfer?.files ?? []);
    if (files.length > 0) {
      event.preventDefault();
      upload(files);
    }
  });
  document.addEventListener("submit", (event) => {
    if (event.target instanceof HTMLFormElement && event.target.id === "upload-form") {
      event.target.querySelector("button")?.replaceChildren("Importing…");
    }
  });
}
