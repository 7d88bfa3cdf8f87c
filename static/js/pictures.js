// Blurring, flagging, and the viewer that zooms and flips between a check's two images.

import { send, showTrouble } from "./request.js";

const viewer = document.getElementById("viewer");
const stage = viewer.querySelector(".stage");
const image = stage.querySelector("img");
let figures = [];
let shown = 0;

export function unblur(card) {
  for (const figure of card.querySelectorAll(".blurred")) figure.classList.remove("blurred");
}

export function view(card, figure) {
  figures = [...card.querySelectorAll(".picture")];
  if (!figures.length) return;
  stage.classList.remove("close-up");
  viewer.querySelector("[data-view=flip]").hidden = figures.length < 2;
  for (const other of figures) new Image().src = other.dataset.full;
  show(Math.max(0, figures.indexOf(figure)));
  viewer.showModal();
  stage.focus();
}

function show(index) {
  shown = index % figures.length;
  const { full, name } = figures[shown].dataset;
  image.src = full;
  image.alt = viewer.querySelector("h2").textContent = `${name}’s image`;
  stage.classList.toggle("blurred", figures[shown].classList.contains("blurred"));
}

/** Zoom in on a point given as fractions of the stage, or out again. A blurred image is shown first. */
function magnify(x = 0.5, y = 0.5) {
  if (stage.classList.contains("blurred")) {
    figures[shown].classList.remove("blurred");
    return show(shown);
  }
  stage.classList.toggle("close-up");
  stage.scrollTo(x * (stage.scrollWidth - stage.clientWidth), y * (stage.scrollHeight - stage.clientHeight));
}

async function flag(button) {
  const graphic = button.ariaPressed !== "true";
  button.closest(".picture").classList.toggle("blurred", graphic);
  const response = await send(button.dataset.url, new URLSearchParams({ graphic })).catch(() => null);
  showTrouble(response?.ok ? "" : "The flag was not saved. Try again.");
  if (response?.ok) button.ariaPressed = graphic;
}

const actions = { flip: () => show(shown + 1), magnify: () => magnify() };

viewer.addEventListener("click", (event) => {
  if (event.target === image) magnify(event.offsetX / image.width, event.offsetY / image.height);
  else actions[event.target.closest("[data-view]")?.dataset.view]?.();
});
viewer.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey) ({ f: actions.flip, z: actions.magnify })[event.key.toLowerCase()]?.();
});
document.addEventListener("click", ({ target }) => {
  const figure = target.closest(".picture");
  if (!figure) return;
  if (target.closest(".flag")) flag(target.closest(".flag"));
  else if (figure.classList.contains("blurred")) figure.classList.remove("blurred");
  else view(figure.closest("[data-pair]"), figure);
});
