// Shows how far an upload has got, and refuses one that is too large without sending it.

const form = document.getElementById("import");
const bar = form.querySelector("progress");

form.addEventListener("htmx:confirm", (event) => {
  const [file] = form.elements.file.files;
  const tooLarge = file?.size > form.dataset.maxBytes;
  form.querySelector("[data-too-large]").hidden = !tooLarge;
  if (!file || tooLarge) event.preventDefault();
  else bar.hidden = false;
});
form.addEventListener("htmx:xhr:progress", ({ detail }) => {
  // Once the file has arrived the desk reads it, for a time that nobody knows.
  if (detail.loaded < detail.total) bar.value = detail.loaded / detail.total;
  else bar.removeAttribute("value");
});
form.addEventListener("htmx:afterRequest", () => {
  bar.hidden = true;
  form.reset(); // Or choosing the same file again would not count as a change.
});
