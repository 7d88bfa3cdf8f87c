// A check's own page: it fills in when the models finish, and again when a label is saved.

import { onAnswer, present } from "./answer.js";
import "./pictures.js";

const card = () => document.getElementById("check");

async function refresh(selectors) {
  const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  for (const selector of selectors) {
    const fresh = page.querySelector(selector);
    if (!fresh) continue;
    document.querySelector(selector)?.replaceWith(fresh);
    htmx.process(fresh);
  }
  present(card());
}

// What someone has begun to type or choose meanwhile is left alone.
document.addEventListener("check-finished", () => {
  const untouched = document.querySelector("[name=claim_ocr]")?.closest("details:not([open])") ? ["#record"] : ["#history"];
  refresh(["#result", "[data-pair]", "#reasons", ...untouched]);
});
document.body.addEventListener("saved", async ({ detail }) => {
  if (detail.check !== Number(card().dataset.check)) return;
  await refresh(["#check"]);
  card().querySelector(".labels [aria-pressed=true]")?.focus({ preventScroll: true });
});
document.addEventListener("input", ({ target }) => {
  if (target === card() || target.name === "note") card().querySelector("[data-unsent]").hidden = false;
});
onAnswer(() => {});
present(card());
