import { followProgress, pollProgress, showProgress, stopPolling } from "./progress.js";

/**
 * Puts the import page in place of this one, since loading it would lose the chosen files.
 * @param {string} html
 * @returns {boolean} whether the text was a page of ours
 */
function showPage(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const main = page.querySelector("main");
  if (!main?.querySelector("#upload-form")) {
    return false;
  }
  for (const part of ["main", ".sidebar", ".place", ".place-tabs"]) {
    document.querySelector(part)?.replaceWith(page.querySelector(part) ?? "");
  }
  document.title = page.title;
  history.replaceState(null, "", "/import");
  return true;
}

/**
 * The import page's form, which carries the CSRF token. It is fetched if this is another page.
 * @returns {Promise<HTMLFormElement | null>}
 */
async function uploadForm() {
  if (!document.getElementById("upload-form")) {
    showPage(await (await fetch("/import")).text());
  }
  return document.forms.namedItem("upload-form");
}

/** @returns {HTMLInputElement | null} */
function fileInput() {
  return document.querySelector("#upload-form [type=file]");
}

/**
 * Sends the form with XMLHttpRequest, since nothing else tells how much has been sent.
 * @param {HTMLFormElement} form
 */
function send(form) {
  const request = new XMLHttpRequest();
  const chosen = fileInput();
  const button = form.querySelector("button");
  request.upload.addEventListener("progress", ({ loaded, total }) =>
    showProgress([{ text: "Sending the files. Keep this page open.", share: total ? loaded / total : null }]),
  );
  request.upload.addEventListener("load", () => {
    showProgress([{ text: "Importing: opening the files.", share: null }]);
    pollProgress(true);
  });
  request.addEventListener("loadend", () => {
    stopPolling();
    if (showPage(request.responseText)) {
      const emptied = fileInput();
      if (chosen && emptied && !document.getElementById("results")) {
        emptied.files = chosen.files;
      }
      /** @type {HTMLElement | null} */ (document.querySelector("main [autofocus]"))?.focus();
      followProgress();
    } else {
      button?.removeAttribute("disabled");
      showProgress([]);
      document.querySelector("#progress p")?.append(failure(request));
    }
  });
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.parentElement?.querySelector(".error")?.remove();
  }
  stopPolling();
  request.open("POST", form.action);
  request.send(new FormData(form));
  button?.setAttribute("disabled", "");
}

/** @param {XMLHttpRequest} request */
function failure(request) {
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  const said = (page.querySelector("#error .intro") ?? page.body).textContent?.trim().slice(0, 300);
  const why =
    request.status === 413
      ? "The files are too large together; compress them, or send fewer."
      : said || "The connection was lost, or the files are too large.";
  return `The import did not finish. ${why} It is safe to try again.`;
}

/** @param {File[]} files */
async function upload(files) {
  const form = await uploadForm();
  const input = fileInput();
  if (!form || !input) {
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

export function acceptUploads() {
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
      event.preventDefault();
      send(event.target);
    }
  });
}
