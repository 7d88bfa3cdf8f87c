// Answers on their way to the desk. They stay in this browser's storage until the desk confirms them,
// so neither a dead connection nor a closed tab loses one. Every request is safe to send twice.

import { send } from "./request.js";

const PREFIX = `factcheck:outbox:${document.body.dataset.user}:`;
const toast = document.getElementById("unsaved");
const stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
const entries = stored.sort().map((key) => JSON.parse(localStorage.getItem(key)));
let sequence = 0;
let sending = false;
let failures = 0;
let trouble = "";
let timer;

export const pendingChecks = () => entries.map((entry) => entry.check);

/** Queue `{check, url, method, body, summary}`, and return the entry, which gains the desk's `reply`. */
export function post(request) {
  const key = `${Date.now()}-${String(sequence++).padStart(6, "0")}-${Math.random().toString(36).slice(2)}`;
  const entry = { ...request, key };
  if (entry.body) entry.body.request_key = key;
  entries.push(entry);
  keep(entry);
  flush();
  return entry;
}

/** Undo an annotation, whether or not it has arrived yet. */
export function retract(entry) {
  if (entry.reply) {
    post({ check: entry.check, url: `${entry.url}${entry.reply.id}/undo/`, summary: "undo" });
  } else if (entry.refused) {
    forget(entry);
  } else {
    // It may have arrived without our hearing so. Only its reply gives the id to retract.
    entry.undone = true;
    keep(entry);
  }
}

function keep(entry) {
  try {
    localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));
  } catch {
    entry.volatile = true; // Storage is full, so leaving the page has to be warned about.
  }
}

function forget(entry) {
  entries.splice(entries.indexOf(entry), 1);
  localStorage.removeItem(PREFIX + entry.key);
  draw();
}

async function flush() {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  for (let entry; (entry = entries.find((other) => !other.refused)); ) {
    const slow = setTimeout(() => draw("The desk is slow to answer."), 3000);
    const problem = await deliver(entry).catch(() => "The desk cannot be reached.");
    clearTimeout(slow);
    draw(problem);
    if (problem) {
      timer = setTimeout(flush, Math.min(1000 * 2 ** failures++, 10000));
      break;
    }
    failures = 0;
  }
  sending = false;
}

/** Returns why to try again later, or "" once the entry is dealt with. */
async function deliver(entry) {
  const response = await send(entry.url, entry.body, { method: entry.method });
  if (response.status === 401) return "Your login has ended. Log in again in another tab.";
  if (!response.ok && ![400, 403, 404].includes(response.status)) return "The desk had an error.";
  const reply = response.status === 204 ? {} : await response.json();
  if (!response.ok) {
    entry.refused = reply.detail;
    keep(entry);
  } else if (entry.undone) {
    Object.assign(entry, { url: `${entry.url}${reply.id}/undo/`, body: undefined, undone: false, summary: "undo" });
    keep(entry);
  } else {
    entry.reply = reply;
    forget(entry);
    document.body.dispatchEvent(new CustomEvent("saved", { detail: entry }));
  }
  return "";
}

function line(text, ...buttons) {
  const row = Object.assign(document.createElement("p"), { className: "row", textContent: text });
  for (const [textContent, onclick] of buttons) {
    row.append(Object.assign(document.createElement("button"), { className: "button small", textContent, onclick }));
  }
  return row;
}

function tryAgain(entry) {
  delete entry.refused;
  flush();
}

function draw(problem = trouble) {
  trouble = problem;
  const waiting = entries.filter((entry) => !entry.refused).length;
  const lines = entries.filter((entry) => entry.refused).map((entry) =>
    line(`Check ${entry.check} (${entry.summary}) was not saved. ${entry.refused}`,
      ["Try again", () => tryAgain(entry)], ["Discard", () => forget(entry)]));
  if (trouble && waiting) {
    const count = waiting === 1 ? "1 answer is" : `${waiting} answers are`;
    lines.push(line(`${count} not saved yet. ${trouble} Kept in this browser, and retrying.`, ["Retry now", flush]));
  }
  toast.querySelector("div").replaceChildren(...lines);
  toast.hidden = !lines.length;
}

addEventListener("online", flush);
addEventListener("beforeunload", (event) => {
  if (entries.some((entry) => entry.volatile)) event.preventDefault();
});
draw();
flush();
