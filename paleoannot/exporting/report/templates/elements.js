"use strict";
// Making elements. Users' text goes into the page only as text nodes.
const byId = id => document.getElementById(id);
const thousands = count => count.toLocaleString("en");

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

// On a narrow screen each row is a card, whose cells need their headings beside them.
function labelled(table) {
  const headings = [...table.tHead.rows[0].cells].map(cell => cell.textContent.trim());
  for (const row of table.tBodies[0].rows) {
    for (const [place, cell] of [...row.cells].entries()) {
      if (cell.textContent.trim()) cell.dataset.label = headings[place];
      else cell.classList.add("blank");
    }
  }
  return table;
}

// A long list shows its start and a button for the rest. It always prints whole.
function folded(list, shown, whole = list) {
  const rest = [...list.children].slice(shown);
  if (rest.length < 2) return whole;
  const button = html("button", {class: "unfold link"}, `Show all ${thousands(list.children.length)}`);
  for (const item of rest) item.classList.add("folded");
  button.addEventListener("click", () => {
    for (const item of rest) item.classList.remove("folded");
    rest[0].tabIndex = -1;
    rest[0].focus({preventScroll: true});
    button.remove();
  });
  return [whole, button];
}

let unpacked;
function details() {
  const bytes = () => Uint8Array.from(atob(byId("details").textContent), letter => letter.charCodeAt(0));
  return unpacked ??= new Response(new Blob([bytes()]).stream().pipeThrough(new DecompressionStream("gzip")))
    .json().then(records => records.map(parts => Object.assign(...parts)));
}

for (const table of document.querySelectorAll(".cards")) labelled(table);
for (const list of document.querySelectorAll("[data-fold]")) list.parentNode.append(...[folded(list, +list.dataset.fold)].flat());
