// The review screen: a deck of leased checks, with the next ones loaded behind the first.

import { annotate, noteOf, onAnswer, present } from "./answer.js";
import { pendingChecks, post, retract } from "./outbox.js";
import { unblur, view } from "./pictures.js";
import { csrfToken, send, showTrouble } from "./request.js";

const deck = document.getElementById("deck");
const finished = document.getElementById("finished");
const keysOn = document.getElementById("keys-on");
const undoButton = document.querySelector("[data-do=undo]");
const IDLE_MS = 5 * 60_000;
const cards = [];
const done = [];
let filling = false;
let exhausted = false;
let activeAt = Date.now();
let timer;

const idOf = (card) => Number(card.dataset.check);
const heldIds = () => [...cards.map(idOf), ...pendingChecks()];
const say = (text) => (document.getElementById("last").textContent = text);

function showFirst() {
  finished.hidden = cards.length > 0 || !exhausted;
  undoButton.disabled = !done.length;
  const [card] = cards;
  if (!card?.hidden) return;
  card.hidden = false;
  present(card);
  if (!document.activeElement.closest(".menu, dialog")) card.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.body.dispatchEvent(new Event("deck-shown"));
}

/** Top the deck up, which also renews its leases. Someone who walked away lets them lapse. */
async function fill() {
  if (filling) return;
  clearTimeout(timer);
  if (Date.now() - activeAt > IDLE_MS) return void (timer = setTimeout(fill, 1000));
  filling = true;
  const want = Math.max(0, Number(deck.dataset.cards) - cards.length);
  const held = heldIds();
  const response = await send(deck.dataset.source, new URLSearchParams([["want", want], ...held.map((id) => ["held", id])])).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => null) : null;
  filling = false;
  if (html !== null) receive(html, held);
  const loggedOut = response?.type === "opaqueredirect" || response?.status === 403;
  const why = loggedOut ? "Your login has ended. Reload the page to log in." : "The next check could not be loaded. Retrying.";
  showTrouble(html === null && !cards.length && !pendingChecks().length ? why : "");
  const short = cards.length < Number(deck.dataset.cards);
  timer = setTimeout(fill, html === null ? 2000 : !short ? 60_000 : exhausted ? 4000 : 0);
}

function receive(html, held) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const skipped = template.content.querySelector("[data-skipped]")?.value;
  exhausted = skipped !== undefined;
  Object.assign(document.getElementById("unskip"), { hidden: !Number(skipped) }).firstElementChild.textContent = skipped;
  for (const card of template.content.querySelectorAll(".review-card")) {
    if ([...held, ...heldIds()].includes(idOf(card))) continue;
    cards.push(card);
    deck.append(card);
    for (const image of card.querySelectorAll("img")) image.decode().catch(() => {});
  }
  showFirst();
}

function moveOn(card, summary, undo) {
  cards.splice(cards.indexOf(card), 1);
  card.remove();
  done.push({ card, undo });
  if (done.length > 50) done.shift();
  say(`Check ${idOf(card)}: ${summary}`);
  showFirst();
  fill();
}

const actions = {
  skip() {
    const [card] = cards;
    const request = { check: idOf(card), url: `/api/v1/checks/${idOf(card)}/skip/`, summary: "skip" };
    if (noteOf(card)) annotate(card, { note: noteOf(card) }, "note");
    post(request);
    moveOn(card, "skipped", () => post({ ...request, method: "DELETE" }));
  },
  undo() {
    const { card, undo } = done.pop();
    undo();
    // The queue may have served it again, if the answer did not settle it.
    for (const twin of cards.filter((other) => idOf(other) === idOf(card))) cards.splice(cards.indexOf(twin), 1)[0].remove();
    for (const other of [...cards, card]) other.hidden = true;
    cards.unshift(card);
    deck.prepend(card);
    say(`Check ${idOf(card)}: undone`);
    showFirst();
  },
  help: () => document.getElementById("help").showModal(),
};

onAnswer((card, entry) => moveOn(card, entry.summary, () => retract(entry)));

document.addEventListener("click", (event) => {
  activeAt = Date.now();
  if (event.detail < 2) actions[event.target.closest("[data-do]")?.dataset.do]?.();
});

document.addEventListener("keydown", (event) => {
  activeAt = Date.now();
  const [card] = cards;
  if (event.target.name === "note" && event.key === "Escape") return card.focus();
  const typing = event.target.closest("textarea, select, input");
  // A key held down would otherwise label check after check, unread.
  const unmeant = event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  if (typing || unmeant || !keysOn.checked || document.querySelector("dialog[open]")) return;
  // Going by position keeps the keys working on French, Arabic or Hindi layouts.
  const key = /^[a-z0-9?]$/i.test(event.key) ? event.key.toLowerCase() : event.code.match(/^(?:Digit|Key)(.)$/)?.[1].toLowerCase();
  const button = [...(card?.querySelectorAll("[data-key]") ?? []), ...document.querySelectorAll("main > .row [data-key]")]
    .find((candidate) => candidate.dataset.key === key);
  if (button) button.click();
  else if (card && (key === "z" || key === "f")) view(card);
  else if (card && key === "b") unblur(card);
  else return;
  event.preventDefault();
});

keysOn.checked = !localStorage.getItem("factcheck:keys-off");
keysOn.addEventListener("change", () => localStorage.setItem("factcheck:keys-off", keysOn.checked ? "" : "yes"));

addEventListener("pagehide", () => {
  const fields = [["csrfmiddlewaretoken", csrfToken()], ...cards.map((card) => ["held", idOf(card)])];
  navigator.sendBeacon(deck.dataset.release, new URLSearchParams(fields));
});
// A page restored by the Back button has given up its leases.
addEventListener("pageshow", (event) => event.persisted && location.reload());
fill();
