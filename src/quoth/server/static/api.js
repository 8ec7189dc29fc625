// Calls to the server, with its token if it has one.

import { $, closed } from "./dom.js";

let askingForToken;

async function askForToken() {
  $("token-note").textContent = sessionStorage.token
    ? "That token is wrong. Try again."
    : "It is the value of QUOTH_TOKEN or --token where the server was started.";
  await closed($("token-dialog"));
  sessionStorage.token = $("token").value.replace(/[^!-~]/g, "");
  $("token").value = "";
  askingForToken = null;
}

export async function call(method, path, body) {
  const token = sessionStorage.token;
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const request = { method, headers, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => {
    const cause = isFile ? `${body.name} cannot be read, or the` : "The";
    throw new Error(`${cause} server cannot be reached. Is quoth serve still running?`);
  });
  if (response.status === 401) {
    if (token === sessionStorage.token) await (askingForToken ??= askForToken());
    return call(method, path, body);
  }
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const message = reply?.error ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}
