// Starts the page, and asks its questions.

import { call } from "./api.js";
import { refreshDocuments, scope } from "./documents.js";
import { $, action } from "./dom.js";
import { labelFor, refreshLabels } from "./labels.js";
import { showResult } from "./results.js";
import { openDocument, show } from "./viewer.js";

let latest = 0;

async function ask(question, mayRetry = true) {
  const { documents, ids } = scope();
  try {
    return [await call("POST", "ask", { question, documents: ids, top_k: 3 }), documents];
  } catch (error) {
    if (error.status !== 404 || !mayRetry) throw error;
    await refreshDocuments();
    return ask(question, false);
  }
}

$("ask").onsubmit = action(async () => {
  const [turn, question] = [(latest += 1), $("question").value.trim()];
  $("results").ariaBusy = true;
  try {
    const [result, documents] = await ask(question);
    if (turn !== latest) return;
    labelFor(question);
    await showResult(result, documents);
    // The last question's mark must not pass for this one's answer.
    if (!result.answers.length && !result.closest.length && openDocument()) await show(openDocument());
  } catch (error) {
    if (turn !== latest) return;
    $("results").replaceChildren();
    labelFor(null);
    throw error;
  } finally {
    if (turn === latest) $("results").ariaBusy = false;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  $("question").select();
  $("question").focus();
});

action(() => Promise.all([refreshDocuments(), refreshLabels()]))();
