// Elements and messages. Text only ever enters the page as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function shorten(text, most) {
  const letters = Array.from(text.slice(0, 2 * most + 2));
  return letters.length > most ? `${letters.slice(0, most).join("").trimEnd()}…` : text;
}

let fading;

/** Show a passing message; one that ends in an ellipsis stays until the next. */
export function say(message) {
  clearTimeout(fading);
  $("status").textContent = message;
  if (!message.endsWith("…")) fading = setTimeout(() => $("status").replaceChildren(), 3500);
}

export function complain(message) {
  say("");
  $("problem").append(`${message}\n`);
  $("problem").scrollIntoView({ block: "nearest" });
}

/** An event handler that shows what went wrong in `work`. */
export const action = (work) => async (event) => {
  event?.preventDefault();
  $("problem").replaceChildren();
  try {
    await work(event);
  } catch (error) {
    complain(error.message);
  }
};

export const button = (properties, work, ...children) =>
  element("button", { ...properties, onclick: action(work) }, ...children);

export function closed(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
