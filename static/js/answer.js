// The answer controls of one check, on the review screen and on its own page.

import { marksOf, paint, scrollTo, toggleMarking } from "./marks.js";
import { post } from "./outbox.js";

const shownAt = new WeakMap();

export const noteOf = (card) => card.querySelector("[name=note]")?.value.trim() ?? "";

/** Call when a card comes on screen. */
export function present(card) {
  shownAt.set(card, performance.now());
  const passage = card.querySelector("mark.deciding");
  if (passage) scrollTo(passage, passage.closest(".pane-text"));
  paint(card);
}

export function annotate(card, body, summary) {
  const check = Number(card.dataset.check);
  return post({ check, url: `/api/v1/checks/${check}/annotations/`, body, summary });
}

function answerFrom(card, button) {
  const toggled = card.querySelector("[data-toggle-caption][aria-pressed=true]")?.dataset.toggleCaption;
  return {
    label: button.dataset.label,
    image_relation: button.dataset.pictures,
    caption: button.dataset.caption ?? toggled,
    note: noteOf(card),
    marks: marksOf(card),
    seconds: Math.round(performance.now() - shownAt.get(card)) / 1000,
  };
}

function nameOf(button) {
  const words = (button.querySelector("span") ?? button).childNodes;
  return [...words].find((node) => node.nodeType === Node.TEXT_NODE).textContent.trim();
}

/** Wire up every card's controls. `answered(card, entry)` runs once an answer is in the outbox. */
export function onAnswer(answered) {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const card = button?.closest("[data-check]");
    if (!card) return;
    if ("label" in button.dataset) {
      // The second click of a double click would land on the next check.
      if (event.detail < 2) answered(card, annotate(card, answerFrom(card, button), nameOf(button)));
    } else if ("toggleCaption" in button.dataset) {
      const on = button.ariaPressed !== "true";
      for (const other of card.querySelectorAll("[data-toggle-caption]")) other.ariaPressed = on && other === button;
      card.dispatchEvent(new Event("input", { bubbles: true }));
    } else if ("mark" in button.dataset) {
      toggleMarking(card);
    } else if ("note" in button.dataset) {
      Object.assign(card.querySelector("[name=note]"), { hidden: false }).focus();
    }
  });
}
