// Building blocks. Text enters the page only as text nodes and attribute values, never as markup.

const $ = (id) => document.getElementById(id);
const clamp = (low, value, high) => Math.max(low, Math.min(value, high));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const dotted = (facts) => facts.filter(Boolean).join(" · ");
const rounded = new Intl.NumberFormat("en", { notation: "compact" }).format;
const isError = (finding) => finding.severity === "error";

function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** A length of time as a clock shows it, such as 4:07 or 1:04:07. */
function clock(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const pair = (number) => `${number % 60}`.padStart(2, "0");
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${pair(minutes)}:${pair(seconds)}`;
  return `${minutes}:${pair(seconds)}`;
}

/** Whether each word of a search is somewhere in the texts. */
function hasWords(texts, search) {
  const text = texts.join(" ").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}

function fill(node, { style = {}, onclick = null, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  Object.assign(node.style, style);
  node.onclick = onclick;
  return show(node, children);
}

/** Replace a node's children. Nested lists are flattened, and falsy items left out. */
function show(node, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS($("markers").namespaceURI, tag), attributes, children);

function stepLink(run, row, onRow) {
  const attributes = { type: "button", class: "link", onclick: () => onRow(row) };
  return html("button", attributes, `step ${run.steps[row].step}`);
}

/** How many items have each key, as in "2 fail, 40 pass". */
function tally(items, keyOf) {
  const groups = [...Map.groupBy(items, keyOf)];
  return groups.map(([key, group]) => `${group.length} ${key}`).join(", ");
}

/** Give a list the usual keys: `move` gets the distance to go. */
function onListKeys(list, move) {
  const distances = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 15,
    PageUp: -15,
    End: Infinity,
    Home: -Infinity,
  };
  list.addEventListener("keydown", (event) => {
    if (!(event.key in distances) || event.altKey) return;
    event.preventDefault();
    move(distances[event.key]);
  });
}

/** Select one option of a list that is drawn in full. */
function markOption(list, option) {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  list.setAttribute("aria-activedescendant", option?.id ?? "");
  if (!option) return;
  option.setAttribute("aria-selected", true);
  reveal(list, "scrollTop", option.offsetTop, option.offsetHeight, list.clientHeight);
}

/** Scroll a pane along one axis, no further than it takes to show a stretch of it. */
function reveal(pane, axis, start, length, room) {
  pane[axis] = clamp(start + length - room, pane[axis], start);
}

/** Redraw whenever another part of a pane comes into view. */
function onViewChange(pane, draw) {
  pane.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(pane);
}
