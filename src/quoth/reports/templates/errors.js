const PAGE = 25; // examples drawn at a time
const SHORT = 1500; // a longer context is shown only around its spans
const MARGIN = 250;

const byId = (id) => document.getElementById(id);
const all = (selector) => document.querySelectorAll(selector);
const { names, rightF1, contexts, questions } = JSON.parse(byId("listing").textContent);
let system = 0;
let found = [];

// Strings become text nodes, so nothing in the data is ever parsed as HTML.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Offsets count code points, but a JavaScript string counts UTF-16 units.
function span(context, text, offset, kind) {
  let start = 0;
  for (let seen = 0; seen < offset; seen++) start += context.codePointAt(start) > 0xffff ? 2 : 1;
  return { start, end: start + text.length, kind };
}

function highlighted(context, spans, from, to) {
  const edges = spans.flatMap((s) => [s.start, s.end]).filter((at) => from < at && at < to);
  const cuts = [...new Set([from, ...edges, to])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const text = context.slice(cuts[index], end);
    const kinds = new Set(spans.filter((s) => s.start < end && end <= s.end).map((s) => s.kind));
    return kinds.size ? element("mark", [...kinds].join(" "), text) : text;
  });
}

function stretches(context, spans) {
  if (context.length <= SHORT) return [[0, context.length]];
  const snap = (at) => {
    if (at <= 0) return 0;
    if (at >= context.length) return context.length;
    const space = context.slice(at, at + 30).search(/\s/);
    return space >= 0 ? at + space : at + (context.codePointAt(at - 1) > 0xffff);
  };
  const merged = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const [from, to, last] = [snap(start - MARGIN), snap(end + MARGIN), merged.at(-1)];
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged.length ? merged : [[0, snap(2 * MARGIN)]];
}

function contextView(question, outcome) {
  const context = contexts[question.context];
  const spans = [...question.golds.map((gold) => [...gold, "gold"]), [outcome.text, outcome.start, "predicted"]]
    .filter(([, start]) => start != null)
    .map((parts) => span(context, ...parts));
  const view = element("p", "context");
  view.dir = "auto";
  const shown = stretches(context, spans);
  for (const [from, to] of shown) view.append(from ? " … " : "", ...highlighted(context, spans, from, to));
  if (shown.at(-1)[1] < context.length) view.append(" …");
  if (shown[0][1] - shown[0][0] === context.length) return [view];
  const whole = element("button", "link", "Show the whole context");
  whole.onclick = () => {
    view.replaceChildren(...highlighted(context, spans, 0, context.length));
    whole.remove();
  };
  return [view, whole];
}

function answerView(outcome) {
  const notes = ["F1 " + outcome.f1.toFixed(2)];
  if (outcome.confidence != null) notes.push("confidence " + outcome.confidence.toFixed(2));
  if (outcome.start === null) notes.push("not in the context");
  if (outcome.guessed) notes.push("place guessed");
  const text = outcome.text || element("i", "", outcome.text === null ? "missing" : "no answer");
  return element("dd", "key " + outcome.match, text, " ", element("span", "muted", notes.join(" · ")));
}

function card(question) {
  const outcome = question.outcomes[system];
  const golds = [...new Set(question.golds.map(([text]) => text))].join("  |  ");
  const answers = element("dl", "", element("dt", "", "Gold"), element("dd", "", golds || element("i", "", "no answer")));
  question.outcomes.forEach((each, index) => {
    const name = names.length === 1 ? "Predicted" : names[index];
    answers.append(element("dt", "", index === system && names.length > 1 ? element("b", "", name) : name), answerView(each));
  });
  return element(
    "article",
    "card " + outcome.match,
    element("h3", "", question.question),
    element("p", "muted", [question.title, question.id].filter(Boolean).join(" · ")),
    answers,
    ...contextView(question, outcome),
  );
}

const isRight = (outcome) => outcome.f1 >= rightF1;
const OUTCOMES = {
  any: () => true,
  exact: (outcome) => outcome.match === "exact",
  partial: (outcome) => outcome.match === "partial",
  none: (outcome) => outcome.match === "none",
  overeager: (outcome, question) => outcome.text && !question.golds.length,
  shy: (outcome, question) => outcome.text === "" && question.golds.length,
  missing: (outcome) => outcome.text === null,
  won: (outcome, question) => isRight(outcome) && !question.outcomes.every(isRight),
  lost: (outcome, question) => !isRight(outcome) && question.outcomes.some(isRight),
};
const ORDERS = {
  file: () => 0,
  worst: (outcome) => outcome.f1,
  confident: (outcome) => -(outcome.confidence ?? -1),
};

const fold = (text) => text.normalize("NFC").toLowerCase();
let foldedContexts;

function searchFor(word) {
  const inContext = byId("in-contexts").checked
    ? (foldedContexts ??= contexts.map(fold)).map((context) => context.includes(word))
    : [];
  return (question) => {
    const { id, title, golds, outcomes } = question;
    question.folded ??= fold([id, title, question.question, ...golds.map(([text]) => text), ...outcomes.map((o) => o.text)].join("\n"));
    return inContext[question.context] || question.folded.includes(word);
  };
}

function showMore() {
  const drawn = byId("list").childElementCount;
  byId("list").append(...found.slice(drawn, drawn + PAGE).map(card));
  byId("more").hidden = drawn + PAGE >= found.length;
}

function refresh() {
  all(".system").forEach((choice) => (choice.value = system));
  all(".columns").forEach((tables, index) => (tables.hidden = index !== system));
  const searches = fold(byId("search").value).split(/\s+/).filter(Boolean).map(searchFor);
  const [wanted, rank, group] = [OUTCOMES[byId("outcome").value], ORDERS[byId("order").value], byId("group").value];
  found = questions
    .filter((question) => wanted(question.outcomes[system], question))
    .filter((question) => !group || question.outcomes[system].groups.includes(Number(group)))
    .filter((question) => searches.every((matches) => matches(question)))
    .sort((a, b) => rank(a.outcomes[system]) - rank(b.outcomes[system]));
  byId("count").textContent = found.length.toLocaleString("en") + " of " + questions.length.toLocaleString("en") + " questions";
  byId("list").replaceChildren();
  showMore();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".system")) system = Number(target.value);
  refresh();
});
document.addEventListener("submit", (event) => event.preventDefault());
byId("groups").addEventListener("click", ({ target }) => {
  if (!target.dataset.group) return;
  byId("search").value = "";
  byId("outcome").value = "any";
  byId("group").value = target.dataset.group;
  refresh();
  byId("examples").scrollIntoView();
});
byId("more").onclick = showMore;
refresh();
