// The open document. Only the blocks near the reader's place are in the page, so that a long
// document opens as quickly as a short one. Spans that enter or leave here are in code points.

import { call } from "./api.js";
import { $, element } from "./dom.js";
import { offsetsOf } from "./offsets.js";

const BATCH = 40; // blocks
const LONGEST_BLOCK = 4000; // UTF-16 units
const view = $("text");

let open = null; // { listed, text, blocks, toUnits, toPoints }
let wanted = null;
let marked = null; // { start, end, kind }, in units
let [first, last] = [0, 0];

export const openDocument = () => open?.listed;
const changed = () => document.dispatchEvent(new Event("viewchange"));

function* pieces(text, start, end) {
  while (end - start > LONGEST_BLOCK) {
    const cut = start + text.slice(start, start + LONGEST_BLOCK).lastIndexOf(" ") + 1;
    const limit = start + LONGEST_BLOCK;
    const next = cut > start ? cut : limit + Number(text.codePointAt(limit - 1) > 0xffff);
    yield [start, next];
    start = next;
  }
  yield [start, end];
}

async function load(listed) {
  const { text, blocks, page_starts } = await call("GET", `documents/${listed.id}/content`);
  const offsets = offsetsOf(text);
  const shown = [];
  let page = 0;
  for (const { start: from, end: to, kind } of blocks) {
    const before = page;
    while (page_starts[page] <= from) page += 1;
    const at = shown.length;
    for (const [start, end] of pieces(text, offsets.toUnits(from), offsets.toUnits(to))) {
      shown.push({ start, end, kind });
    }
    if (page > before) shown[at].page = page;
  }
  return { listed, text, blocks: shown, ...offsets };
}

function render({ start, end, kind, page }) {
  const block = element("div", { className: kind, dir: "auto" });
  Object.assign(block.dataset, { start }, page && { page });
  const [from, to] = [Math.max(marked?.start, start), Math.min(marked?.end, end)];
  if (from < to) {
    const mark = element("mark", { className: marked.kind }, open.text.slice(from, to));
    block.append(open.text.slice(start, from), mark, open.text.slice(to, end));
  } else {
    block.append(open.text.slice(start, end));
  }
  return block;
}

function extend() {
  if (!open) return;
  const near = 2 * view.clientHeight;
  if (first > 0 && view.scrollTop < near) {
    const [height, top, end] = [view.scrollHeight, view.scrollTop, first];
    first = Math.max(first - BATCH, 0);
    view.prepend(...open.blocks.slice(first, end).map(render));
    view.scrollTop = top + view.scrollHeight - height;
  }
  if (view.scrollHeight - view.scrollTop - view.clientHeight < near) {
    view.append(...open.blocks.slice(last, (last += BATCH)).map(render));
  }
}

function mark(span) {
  marked = span;
  const at = span ? open.blocks.findIndex((block) => block.end > span.start) : 0;
  [first, last] = [Math.max(at - BATCH, 0), at + 3 * BATCH];
  view.replaceChildren(...open.blocks.slice(first, last).map(render));
  view.scrollTop = 0;
  const top = view.querySelector("mark")?.getBoundingClientRect().top;
  if (top) view.scrollTop = top - view.getBoundingClientRect().top - view.clientHeight / 3;
  changed();
}

function reveal(isOpen) {
  $("welcome").hidden = isOpen;
  $("title-bar").hidden = view.hidden = !isOpen;
  $("find").value = $("found").textContent = "";
}

/** Open a document, with a span of it marked as an "answer", "passage" or "label". */
export async function show(listed, span, kind) {
  wanted = listed;
  const loaded = open?.listed.id === listed.id ? open : await load(listed);
  if (wanted !== listed) return;
  open = loaded;
  $("title").textContent = $("title").title = listed.source;
  reveal(true);
  mark(span && { start: open.toUnits(span.start), end: open.toUnits(span.end), kind });
}

export function close() {
  open = wanted = marked = null;
  view.replaceChildren();
  reveal(false);
  changed();
}

/** Mark the next place that has the typed words: a way to choose an answer by keyboard. */
function find(step) {
  const words = $("find").value.match(/\S+/g);
  const pattern = words?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+");
  const matches = [];
  for (const match of words ? open.text.matchAll(new RegExp(pattern, "gi")) : []) {
    if (matches.push(match) === 100_000) break;
  }
  const here = matches.findIndex((match) => match.index >= (marked?.start ?? 0));
  const at = (Math.max(here, 0) + step + matches.length) % matches.length;
  const match = matches[at];
  $("found").textContent = match ? `${at + 1} of ${matches.length}` : words ? "Not found" : "";
  if (match) return mark({ start: match.index, end: match.index + match[0].length, kind: "found" });
  if (marked?.kind === "found") mark({ start: marked.start, end: marked.start }); // keeps the place
}

function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const blocks = [...view.children].filter((block) => range.intersectsNode(block));
  if (!blocks.length) return null;
  const offset = (block, node, at, outside) => {
    if (!block.contains(node)) return Number(block.dataset.start) + outside;
    const before = new Range();
    before.setStart(block, 0);
    before.setEnd(node, at);
    return Number(block.dataset.start) + before.toString().length;
  };
  const final = blocks.at(-1);
  return {
    start: offset(blocks[0], range.startContainer, range.startOffset, 0),
    end: offset(final, range.endContainer, range.endOffset, final.textContent.length),
  };
}

/** The words that are selected or, failing that, found; or null. */
export function chosen() {
  const span = open && (selected() ?? (marked?.kind === "found" && marked));
  const text = span && open.text.slice(span.start, span.end).trim();
  return text ? { start: open.toPoints(span.start), end: open.toPoints(span.end), text } : null;
}

view.onscroll = extend;
$("find").oninput = () => find(0);
$("find").onkeydown = (event) => {
  if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) find(event.shiftKey ? -1 : 1);
};
document.addEventListener("selectionchange", changed);
