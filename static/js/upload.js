// Images by picker, drop or paste. What can be refused without sending it is refused here too.

const form = document.getElementById("upload");
const inputs = [...form.querySelectorAll("[type=file]")];
const chosen = new Map(inputs.map((input) => [input, []]));
const inputNear = (node) => node?.closest?.("[data-side]")?.querySelector("[type=file]");

function complain(name, problems) {
  const lines = problems.map((textContent) => Object.assign(document.createElement("p"), { textContent }));
  document.getElementById(`${name}-errors`).replaceChildren(...lines);
}

function refusal(file) {
  const limit = Number(form.dataset.maxImageBytes);
  if (file.type.startsWith("video/")) {
    return `${file.name}: This is a video, and the desk checks still images. Take a screenshot of the moment that matters.`;
  }
  return file.size > limit ? `${file.name}: This image is over the limit of ${limit / 1e6} MB (FACTCHECK_MAX_IMAGE_MB).` : "";
}

function add(input, files) {
  const usable = files.filter((file) => !refusal(file));
  const extra = !input.multiple && usable.length > 1 ? ["The evidence takes one image, so only the first was kept."] : [];
  complain(input.name, [...files.map(refusal).filter(Boolean), ...extra]);
  const before = chosen.get(input);
  choose(input, input.multiple ? [...before, ...usable] : [...usable, ...before].slice(0, 1));
}

function choose(input, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  chosen.set(input, files);
  input.closest("[data-side]").querySelector(".previews").replaceChildren(...files.map((file) => preview(input, file)));
}

function preview(input, file) {
  const item = document.getElementById("preview").content.cloneNode(true);
  const image = item.querySelector("img");
  image.src = URL.createObjectURL(file);
  image.onload = () => URL.revokeObjectURL(image.src);
  image.onerror = () => image.removeAttribute("src"); // Browsers show no HEIC or TIFF, though the desk reads them.
  item.querySelector("span").textContent = file.name;
  item.querySelector("button").onclick = () => {
    complain(input.name, []);
    choose(input, chosen.get(input).filter((other) => other !== file));
  };
  return item;
}

for (const input of inputs) input.addEventListener("change", () => add(input, [...input.files]));

document.addEventListener("paste", (event) => {
  // Copying from a word processor brings a picture of the text along with the text.
  const typing = event.target.matches?.("textarea, input:not([type=file])") && event.clipboardData.types.includes("text/rtf");
  if (!event.clipboardData.files.length || typing) return;
  event.preventDefault();
  add(inputNear(event.target) ?? inputNear(form.querySelector("[data-side]:hover")) ?? inputs[0], [...event.clipboardData.files]);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const target = inputNear(event.target) ?? inputs[0];
    for (const input of inputs) input.closest("[data-side]").classList.toggle("dragging", type === "dragover" && input === target);
    if (type === "drop") add(target, [...event.dataTransfer.files]);
  });
}

form.addEventListener("htmx:beforeRequest", (event) => {
  const limit = Number(form.dataset.maxEvidence);
  const text = form.elements.evidence.value;
  if (text.length > limit && [...text].length > limit) {
    event.preventDefault();
    complain("evidence", [`The evidence is over the limit of ${limit.toLocaleString("en")} characters (FACTCHECK_MAX_EVIDENCE_CHARACTERS).`]);
  }
});
form.addEventListener("htmx:afterRequest", () => form.querySelector(".errorlist:not(:empty)")?.focus());
// The next page takes a moment to load, and a second click in that moment would submit again.
form.addEventListener("htmx:beforeOnLoad", ({ detail }) => (form.inert = Boolean(detail.xhr.getResponseHeader("HX-Redirect"))));
addEventListener("pageshow", () => (form.inert = false));
