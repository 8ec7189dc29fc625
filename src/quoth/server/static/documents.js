// The list of documents: those that are served, and this tab's uploads.

import { call } from "./api.js";
import { $, action, button, closed, complain, counted, element, say } from "./dom.js";
import { close, openDocument, show } from "./viewer.js";

const MOST_LISTED = 200;
let served = [];
let uploads = [];
let highlighted;

const all = () => [...uploads, ...served];
const bySource = (source) => all().find((listed) => listed.source === source);
export const uploadIds = () => uploads.map((listed) => listed.id);

/** The documents that a question goes to, and the ids that name them. */
export function scope() {
  if (!all().length) throw new Error("There is nothing to read yet. Add a file, or paste text.");
  const open = openDocument();
  if ($("only").checked && open) return { documents: [open], ids: [open.id] };
  // One served id goes along, so that a restarted server says that this list is out of date.
  return { documents: all(), ids: ["served", served[0]?.id ?? "served", ...uploadIds()] };
}

function row(listed) {
  const [, folder, file] = listed.source.match(/^(.*[\\/])?(.*)$/s);
  const where = folder && element("small", { className: "muted" }, ` ${folder}`);
  const name = element("span", { title: listed.source }, file, where);
  const opener = button({}, () => show(listed), name);
  opener.dataset.id = listed.id;
  const remover = { ariaLabel: `Remove ${listed.source}`, title: "Remove" };
  const isUpload = uploads.includes(listed);
  return element("li", {}, opener, isUpload && button(remover, () => remove(listed), "✕"));
}

function highlight() {
  highlighted = openDocument();
  for (const opener of $("documents").querySelectorAll("[data-id]")) {
    opener.ariaCurrent = opener.dataset.id === highlighted?.id;
  }
  $("scope").hidden = all().length < 2 || !highlighted;
}

function list() {
  sessionStorage.uploads = JSON.stringify(uploadIds());
  const filter = $("filter").value.toLowerCase();
  const matching = all().filter((listed) => listed.source.toLowerCase().includes(filter));
  const more = matching.length - MOST_LISTED;
  $("documents").replaceChildren(...matching.slice(0, MOST_LISTED).map(row));
  if (more > 0) $("documents").append(element("li", { className: "muted" }, `and ${more} more`));
  $("document-count").textContent = all().length || "";
  $("filter").hidden = all().length < 12 && !filter;
  highlight();
}

async function remove(listed) {
  uploads = uploads.filter((other) => other !== listed);
  if (openDocument()?.id === listed.id) close();
  list();
  $("add").focus();
  await call("DELETE", `documents/${listed.id}`).catch(() => {}); // it may be gone already
}

/** Answers name their document by its source, so no two may share one. */
function unusedName(name) {
  let unused = name;
  for (let n = 2; bySource(unused); n += 1) unused = name.replace(/(\.[^.]*)?$/, ` (${n})$&`);
  return unused;
}

async function upload(files) {
  let added = 0;
  for (const file of files) {
    say(`Reading ${file.name}…`);
    try {
      const name = encodeURIComponent(unusedName(file.name));
      const listed = await call("POST", `documents?name=${name}`, file);
      uploads.unshift(listed);
      added += 1;
      list();
      listed.warnings.forEach(complain);
    } catch (error) {
      complain(error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`);
    }
  }
  if (!added) return;
  await show(uploads[0]);
  say(`Added ${counted(added, "document")}.`);
  $("question").focus();
}

/** List a document that the server restored from a label, unless another has its name. */
export function adopt(listed) {
  if (!bySource(listed.source)) uploads.unshift(listed);
  list();
}

/** Learn what the server holds: it may have restarted since the uploads were made. */
export async function refreshDocuments() {
  served = await call("GET", "documents");
  const ids = JSON.parse(sessionStorage.uploads ?? "[]");
  const kept = await Promise.allSettled(ids.map((id) => call("GET", `documents/${id}`)));
  uploads = kept.flatMap((result) => result.value ?? []);
  list();
  if (uploads.length < ids.length) complain("The server no longer holds some files. Add them again.");
  if (all().some((listed) => listed.id === openDocument()?.id)) return;
  if (all().length) await show(all()[0]);
  else close();
}

$("add").onclick = $("choose").onclick = () => $("files").click();
$("files").onchange = action(() => {
  const files = [...$("files").files];
  $("files").value = "";
  return upload(files);
});
$("paste").onclick = action(async () => {
  if ((await closed($("paste-dialog"))) !== "add") return;
  const file = new File([$("pasted").value], "Pasted text.txt");
  $("pasted").value = "";
  await upload([file]);
});
$("filter").oninput = list;
document.addEventListener("viewchange", () => openDocument() !== highlighted && highlight());

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (document.body.classList.toggle("dropping", hasFiles(event))) event.preventDefault();
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  document.body.classList.remove("dropping");
  if (hasFiles(event)) action(() => upload([...event.dataTransfer.files]))(event);
};
