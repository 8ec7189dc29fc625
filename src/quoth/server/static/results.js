// A result as cards: the answers, or else the closest passages.

import { $, button, counted, element, shorten } from "./dom.js";
import { save } from "./labels.js";
import { show } from "./viewer.js";

let asked = { question: null, documents: [] };
const accepters = new Map(); // each answer on show, and its button

function place(quote) {
  const printed = quote.page_label ? ` (printed ${quote.page_label})` : "";
  const where = quote.page ? `page ${quote.page}${printed}` : `line ${quote.line}`;
  return [quote.source, where, quote.section && shorten(quote.section, 60)].filter(Boolean).join(" · ");
}

// A line end before a list item or a blank line is structure; any other is only a wrap.
const unwrap = (text) => text.replace(/\s+(?=([-*•] |\d+[.)] )?)/g, (space, item) =>
  /\n\s*\n/.test(space) || (item && space.includes("\n")) ? "\n" : " ");

function excerpt(answer) {
  const letters = Array.from(answer.excerpt);
  const [start, end] = [answer.start - answer.excerpt_start, answer.end - answer.excerpt_start];
  const part = (from, to) => unwrap(letters.slice(from, to).join(""));
  const mark = element("mark", {}, part(start, end));
  return element("p", { className: "excerpt", dir: "auto" }, part(0, start), mark, part(end));
}

function confidence({ confidence: value }) {
  const meter = element("meter", { value, low: 0.4, high: 0.7, optimum: 1, ariaHidden: true });
  const percent = Math.min(Math.round(100 * value), 99); // an estimate is never a certainty
  const title = "The estimated chance that this answer is right";
  return element("div", { className: "confidence muted", title }, meter, `${percent}% confidence`);
}

function card(quote, kind, ...content) {
  const made = element("div", { className: "card" }, ...content);
  made.open = () => {
    for (const other of $("results").querySelectorAll(".current")) other.classList.remove("current");
    made.classList.add("current");
    return show(held(quote), quote, kind);
  };
  const goThere = () => made.open().then(() => $("viewer").scrollIntoView({ block: "nearest" }));
  made.append(button({ className: "link place" }, goThere, place(quote)));
  return made;
}

const held = (quote) => asked.documents.find((listed) => listed.source === quote.source);

function answerCard(answer) {
  const words = element("p", { className: "words", dir: "auto" }, answer.text);
  const made = card(answer, "answer", words, confidence(answer), excerpt(answer));
  const accept = button({}, () => save(held(answer), answer), "Accept");
  accepters.set(answer, accept);
  made.append(element("div", { className: "controls" }, accept));
  return made;
}

function passageCard(passage) {
  const text = shorten(unwrap(passage.text), 260);
  return card(passage, "passage", element("p", { className: "excerpt", dir: "auto" }, text));
}

/** Show a result, and open its first quote in its document. */
export async function showResult(result, documents) {
  const { question, answers, closest, passages_read, passages_total } = result;
  asked = { question, documents };
  accepters.clear();
  const cards = [...answers.map(answerCard), ...closest.map(passageCard)];
  const parts = [...cards];
  if (answers.length > 1) {
    const summary = element("summary", { className: "muted" }, counted(answers.length - 1, "other candidate"));
    parts.push(element("details", {}, summary, ...parts.splice(1)));
  }
  if (!answers.length) {
    const lead = closest.length ? "These passages come closest." : "No passage comes close.";
    const words = element("p", { className: "words" }, "No answer found");
    parts.unshift(element("div", {}, words, element("p", { className: "muted" }, lead)));
  }
  const read = `Read ${passages_read} of ${counted(passages_total, "passage")}.`;
  $("results").replaceChildren(...parts, element("p", { className: "muted" }, read));
  await cards[0]?.open();
}

document.addEventListener("labelchange", ({ detail: label }) => {
  for (const [answer, accept] of accepters) {
    if (answer.source !== label.source || asked.question !== label.question) continue;
    const isLabel = label.answer?.start === answer.start && label.answer.text === answer.text;
    accept.textContent = isLabel ? "✓ Accepted" : "Accept";
    accept.classList.toggle("saved", isLabel);
  }
});
