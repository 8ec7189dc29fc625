// Making labels, and the list of those that are stored.

import { call } from "./api.js";
import { adopt, uploadIds } from "./documents.js";
import { $, action, button, element, say, shorten } from "./dom.js";
import { chosen, openDocument, show } from "./viewer.js";

const MOST_LISTED = 500;
let question = null;

/** Set the question that labels are for: the last one asked, whatever has been typed since. */
export function labelFor(asked) {
  question = asked;
  updateBar();
}

function updateBar() {
  const words = chosen()?.text;
  $("label-bar").hidden = !question || !openDocument();
  $("use").disabled = !words;
  const hint = words
    ? `“${shorten(question ?? "", 40)}” → “${shorten(words, 60)}”`
    : `Select the answer to “${shorten(question ?? "", 70)}”`;
  if ($("hint").textContent !== hint) $("hint").textContent = hint;
}

function showLabel(listed, { answer }) {
  const start = answer?.start ?? null;
  const span = start === null ? null : { start, end: start + Array.from(answer.text).length };
  return show(listed, span, "label");
}

/** Store that `span` answers the question in a document, or for null that nothing there does. */
export async function save(listed, span) {
  const answer = span && { start: span.start, end: span.end };
  const label = await call("POST", "labels", { question, document: listed.id, answer });
  say(label.answer ? `Saved “${shorten(label.answer.text, 60)}”.` : "Saved: no answer.");
  document.dispatchEvent(new CustomEvent("labelchange", { detail: label }));
  await Promise.all([showLabel(listed, label), refreshLabels()]);
}

async function reopen(label) {
  const listed = await call("POST", `labels/${encodeURIComponent(label.id)}/document`, uploadIds());
  adopt(listed);
  if (label.question !== question) $("results").replaceChildren();
  labelFor(($("question").value = label.question));
  await showLabel(listed, label);
  $("viewer").scrollIntoView({ block: "nearest" });
}

async function remove(label) {
  if (!confirm(`Delete the label for “${label.question}”?`)) return;
  await call("DELETE", `labels/${encodeURIComponent(label.id)}`);
  document.dispatchEvent(new CustomEvent("labelchange", { detail: { ...label, answer: null } }));
  say("Deleted the label.");
  await refreshLabels();
}

function row(label) {
  const answer = label.answer ? `“${shorten(label.answer.text, 80)}”` : "No answer";
  const lines = [
    element("span", {}, label.question),
    element("span", { className: "muted" }, `${answer} · ${label.source}`),
  ];
  const remover = { ariaLabel: `Delete the label for ${label.question}`, title: "Delete" };
  const buttons = [button({}, () => reopen(label), ...lines), button(remover, () => remove(label), "✕")];
  return element("li", {}, ...buttons);
}

export async function refreshLabels() {
  const { file, labels } = await call("GET", "labels");
  const newest = labels.length > MOST_LISTED ? ` The newest ${MOST_LISTED} are listed.` : "";
  $("label-count").textContent = labels.length || "";
  $("label-note").textContent = labels.length
    ? `Kept in ${file}, for quoth score, calibrate and train.${newest}`
    : `Accept or correct answers to teach Quoth. Each is saved in ${file} with its document's text, and everyone who uses this server can see it.`;
  $("labels").replaceChildren(...labels.slice(-MOST_LISTED).reverse().map(row));
}

$("use").onmousedown = (event) => event.preventDefault(); // a press would clear the selection
$("use").onclick = action(() => save(openDocument(), chosen()));
$("none").onclick = action(() => save(openDocument(), null));
document.addEventListener("viewchange", updateBar);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !question || !chosen()) return;
  event.preventDefault();
  $("use").onclick();
});
