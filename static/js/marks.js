// Marking the sentences of the evidence that decided an answer.
// The browser counts UTF-16 units and the desk counts code points, so offsets are converted at the edges.

const states = new WeakMap();
const evidenceOf = (card) => card.querySelector("[data-evidence]");

function stateOf(card) {
  if (!states.has(card)) {
    const text = evidenceOf(card)?.textContent ?? "";
    const units = (offset) => [...text].slice(0, offset).join("").length;
    const earlier = JSON.parse(card.querySelector("[data-mark]")?.dataset.mark ?? "[]");
    states.set(card, { text, chosen: new Map(earlier.map((span) => span.map(units))), cursor: null });
  }
  return states.get(card);
}

export function marksOf(card) {
  const { text, chosen } = stateOf(card);
  return [...chosen].map((span) => span.map((offset) => [...text.slice(0, offset)].length));
}

function sentencesOf(card) {
  const state = stateOf(card);
  return (state.sentences ??= [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(state.text)]
    .filter(({ segment }) => segment.trim())
    .map(({ index, segment }) => [index + segment.search(/\S/), index + segment.trimEnd().length]));
}

function rangeOf(card, [start, end]) {
  const range = new Range();
  const walker = document.createTreeWalker(evidenceOf(card), NodeFilter.SHOW_TEXT);
  for (let node, offset = 0; (node = walker.nextNode()); offset += node.length) {
    if (offset <= start && start < offset + node.length) range.setStart(node, start - offset);
    if (offset < end && end <= offset + node.length) range.setEnd(node, end - offset);
  }
  return range;
}

function sentenceAt(card, node, offset) {
  const before = new Range();
  before.setStart(evidenceOf(card), 0);
  before.setEnd(node, offset);
  const position = before.toString().length;
  return Math.max(0, sentencesOf(card).findLastIndex(([start]) => start <= position));
}

export function paint(card) {
  const { chosen, cursor } = stateOf(card);
  CSS.highlights?.set("chosen", new Highlight(...[...chosen].map((span) => rangeOf(card, span))));
  CSS.highlights?.set("cursor", new Highlight(...(cursor === null ? [] : [rangeOf(card, sentencesOf(card)[cursor])])));
  const count = card.querySelector("[data-mark-count]");
  if (count) count.textContent = chosen.size ? `(${chosen.size})` : "";
}

function toggle(card, index) {
  const state = stateOf(card);
  const [start, end] = sentencesOf(card)[index];
  if (!state.chosen.delete(start)) state.chosen.set(start, end);
  Object.assign(state, { cursor: null, last: index });
  paint(card);
  card.dispatchEvent(new Event("input", { bubbles: true }));
}

function move(card, step) {
  const state = stateOf(card);
  const deciding = card.querySelector("[data-evidence] .deciding");
  const from = state.cursor ?? state.last ?? (deciding ? sentenceAt(card, deciding, 0) : 0);
  state.cursor = Math.min(Math.max(from + step, 0), sentencesOf(card).length - 1);
  paint(card);
  const [start, end] = sentencesOf(card)[state.cursor];
  card.querySelector("[data-mark-speech]").textContent = state.text.slice(start, end);
  scrollTo(rangeOf(card, [start, end]), evidenceOf(card).parentElement);
}

/** Bring an element or a range to the middle of its pane, without moving the page. */
export function scrollTo(target, pane) {
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  pane.scrollTop += inner.top - outer.top - Math.max(0, (outer.height - inner.height) / 2);
}

export function toggleMarking(card) {
  const on = card.classList.toggle("marking");
  card.querySelector("[data-mark]").ariaPressed = on;
  card.querySelector("[data-mark-help]").hidden = !on;
  stateOf(card).cursor = null;
  if (on && sentencesOf(card).length) {
    evidenceOf(card).parentElement.focus();
    move(card, 0);
  }
  paint(card);
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".marking");
  const { focusNode, focusOffset } = getSelection();
  if (card && target.closest("[data-evidence]") && evidenceOf(card).contains(focusNode)) {
    toggle(card, sentenceAt(card, focusNode, focusOffset));
  }
});
document.addEventListener("keydown", (event) => {
  const card = event.target.closest(".marking");
  if (!card || event.target !== evidenceOf(card).parentElement) return;
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  const { cursor, last } = stateOf(card);
  if (step) move(card, step);
  else if (event.key === "Enter" || event.key === " ") toggle(card, cursor ?? last ?? 0);
  else if (event.key === "Escape") toggleMarking(card);
  else return;
  event.preventDefault();
});
