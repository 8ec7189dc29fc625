const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const count = data.tokens.length;
const FAINTEST = 0.01;
const THICKEST = 8; // pixels, at a weight of 1

// A token is {side, index}: on the left it attends, and on the right it is attended to.
let pinned = null;
let pointed = null;
let weights; // the chosen layer's, as (head, from, to)

const weight = (head, from, to) =>
  weights.getUint16(2 * ((head * count + from) * count + to), true) / data.full;

function paint(element, head) {
  // Steps of the golden angle keep neighbouring heads far apart in hue, however many there are.
  const hue = (255 + head * 137.5) % 360;
  element.style.setProperty("--head", `light-dark(oklch(0.56 0.17 ${hue}), oklch(0.76 0.15 ${hue}))`);
}

const headButtons = [...byId("heads").querySelectorAll("button")];
const isPressed = (button) => button.ariaPressed === "true";
headButtons.forEach((button, head) => {
  paint(button, head);
  button.onclick = () => {
    button.ariaPressed = !isPressed(button);
    draw();
  };
});
byId("all").onclick = () => {
  const all = headButtons.every(isPressed);
  headButtons.forEach((button, head) => (button.ariaPressed = !all || head === 0));
  draw();
};

const rows = ["from", "to"].flatMap((side) =>
  data.tokens.map(([label, part], index) => {
    const button = byId(side).appendChild(document.createElement("button"));
    const row = { side, index, button };
    button.className = part;
    button.title = label;
    button.appendChild(document.createElement("bdi")).textContent = label;
    row.figure = button.appendChild(document.createElement("data"));
    button.onclick = () => {
      [pinned, pointed] = [pinned === row ? null : row, null];
      draw();
    };
    button.onpointerenter = (event) => {
      if (event.pointerType !== "mouse" || pinned) return;
      pointed = row;
      draw();
    };
    return row;
  }),
);
for (const side of ["from", "to"]) {
  byId(side).onpointerleave = () => {
    if (!pointed) return;
    pointed = null;
    draw();
  };
}

// One path for each head and hundredth of weight: an element for each line would be too slow.
function paths(head, token) {
  const ends = (side) => (token?.side === side ? [token.index] : [...data.tokens.keys()]);
  const targets = ends("to").filter(
    (to) => byId("special").checked || token?.side === "to" || data.tokens[to][1] !== "special",
  );
  const lines = [];
  for (const from of ends("from")) {
    for (const to of targets) {
      const value = weight(head, from, to);
      if (value >= FAINTEST) (lines[Math.round(value * 100)] ??= []).push(`M0 ${from}.5L1 ${to}.5`);
    }
  }
  return lines.flatMap((moves, hundredths) => {
    const path = document.createElementNS(byId("lines").namespaceURI, "path");
    path.dataset.head = head + 1;
    path.setAttribute("d", moves.join(""));
    path.setAttribute("stroke-width", (THICKEST * hundredths) / 100);
    path.setAttribute("stroke-opacity", token ? 0.8 : Math.min(0.2 + hundredths / 60, 0.7));
    paint(path, head);
    return path;
  });
}

function draw() {
  const token = pinned ?? pointed;
  const heads = [...headButtons.keys()].filter((head) => isPressed(headButtons[head]));
  byId("all").textContent = heads.length === data.heads ? "First head" : "All heads";
  const drawn = heads.flatMap((head) => paths(head, token));
  // Heads share a line's course, so for one token the thin ones go on top, where they can be seen.
  const width = (path) => path.getAttribute("stroke-width");
  drawn.sort((a, b) => (token ? width(b) - width(a) : width(a) - width(b)));
  byId("lines").replaceChildren(...drawn);
  for (const row of rows) {
    const measured = token && heads.length && row.side !== token.side;
    let mean = 0;
    if (measured) {
      const [from, to] = token.side === "from" ? [token, row] : [row, token];
      for (const head of heads) mean += weight(head, from.index, to.index) / heads.length;
    }
    row.figure.textContent = measured ? mean.toFixed(3) : "";
    row.figure.value = measured ? mean : "";
    row.button.style.setProperty("--weight", mean);
    row.button.classList.toggle("chosen", row === token);
    row.button.ariaPressed = row === pinned;
  }
}

function showLayer() {
  const packed = atob(data.layers[byId("layer").value]);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
  weights = new DataView(bytes.buffer);
  draw();
}
byId("layer").onchange = showLayer;
byId("special").onchange = draw;
showLayer();
