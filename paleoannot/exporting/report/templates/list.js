// The table of data sets: filtering, sorting and paging.
const PAGE = 100, body = byId("table").tBodies[0];
const rows = [...body.rows].map((element, number) => ({element, number, ...element.dataset}));
const opener = number => rows[number].element.cells[0].firstChild.cloneNode(true);
const LETTERS = {"δ": "d", "μ": "u", "ø": "o", "ł": "l", "ß": "ss", "æ": "ae", "đ": "d", "ı": "i"};
const plain = text => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^ -~]/g, each => LETTERS[each] ?? each);

let searchable;
async function readWords() {
  for (const [number, {file, place, papers, columns, plots}] of (await details()).entries()) {
    const cells = [...rows[number].element.cells].map(cell => cell.textContent);
    rows[number].words = plain([cells, file, place, papers, columns, plots?.map(plot => plot.about)].flat(2).join(" "));
  }
}

function sorted(matching, order) {
  const headings = [...byId("table").tHead.rows[0].cells], sign = Math.sign(+order), heading = headings[Math.abs(order) - 1];
  for (const each of headings) each.ariaSort = each !== heading ? null : sign > 0 ? "ascending" : "descending";
  if (!heading) return matching;
  for (const row of matching) {
    const cell = row.element.cells[heading.cellIndex], text = (cell.dataset.sort ?? cell.textContent).trim();
    row.rank = text === "" ? null : "sort" in cell.dataset || heading.className === "n" ? parseFloat(text) : text.toLowerCase();
  }
  return matching.sort((a, b) => (a.rank === null) - (b.rank === null) || sign * (a.rank > b.rank ? 1 : a.rank < b.rank ? -1 : 0));
}

function showRows(count) {
  for (const [place, row] of [...body.rows].entries()) row.classList.toggle("folded", place >= count);
  byId("more").hidden = body.rows.length <= count;
}

function list({words, archive, rule, standard, sort}) {
  const wanted = plain(words).split(/\s+/).filter(Boolean);
  const matching = rows.filter(row =>
    wanted.every(word => row.words.includes(word))
    && (!archive || row.archive === archive)
    && (!rule || row.rules.split("|").includes(rule))
    && (!standard || row.standards.split("|").includes(standard)));
  body.replaceChildren(filled(new DocumentFragment(), {}, sorted(matching, sort).map(row => row.element)));
  showRows(PAGE);
  const chosen = ["archive", "rule", "standard"].map(id => byId(id).value && byId(id).selectedOptions[0].text);
  byId("count").textContent = [`${thousands(matching.length)} of ${thousands(rows.length)}`, words, ...chosen].filter(Boolean).join(" · ");
}

byId("more").addEventListener("click", () => {
  const next = body.querySelector(".folded");
  showRows(next.sectionRowIndex + 5 * PAGE);
  next.querySelector("a").focus();
});
