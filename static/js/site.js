// Small behaviours that any page may use.

import "./outbox.js";
import { csrfToken, showTrouble } from "./request.js";

document.addEventListener("htmx:configRequest", (event) => (event.detail.headers["X-CSRFToken"] = csrfToken()));
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) showTrouble("");
  else if (detail.xhr.status) showTrouble(`The desk refused that or had an error (${detail.xhr.status}). What you typed is still here.`);
});
document.addEventListener("htmx:sendError", () => showTrouble("The desk cannot be reached. What you typed is still here."));

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  const copy = event.target.closest("[data-copy]");
  if (copy) {
    const field = document.getElementById(copy.dataset.copy);
    field.select();
    // Browsers offer the clipboard only on HTTPS and localhost.
    await navigator.clipboard?.writeText(field.value);
    copy.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

// Filters live in the URL, so leave out the ones that are not set.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.matches("[data-tidy]")) for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

document.addEventListener("change", ({ target }) => {
  const counter = target.form?.querySelector("[data-selected]");
  if (!counter) return;
  const boxes = [...target.form.querySelectorAll("[name=id]")];
  if (target.matches("[data-select-all]")) for (const box of boxes) box.checked = target.checked;
  const all = target.form.elements.all?.checked;
  counter.textContent = all ? document.getElementById("total").textContent : `${boxes.filter((box) => box.checked).length} selected`;
});
