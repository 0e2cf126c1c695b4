// The address says what is shown, so that it can be copied, reloaded and gone back to.
const FILTERS = ["words", "archive", "rule", "standard"], TITLE = document.title;
let listed, left = null;

function address() {
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  return Object.fromEntries([...FILTERS, "sort", "dataset"].map(name => [name, given.get(name) ?? ""]));
}

function go(changes, method = "pushState") {
  const parts = Object.entries({...address(), ...changes}).filter(([, value]) => value);
  history[method](null, "", "#" + parts.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&"));
  return follow();
}

async function follow() {
  if (address().words) await (searchable ??= readWords());
  const records = address().dataset && await details(), {dataset, ...filter} = address();
  if (listed !== (listed = JSON.stringify(filter))) {
    for (const id of FILTERS) if (byId(id).value !== filter[id]) byId(id).value = filter[id];
    list(filter);
  }
  const row = records && (rows.find(row => row.key === dataset) ?? rows.find(row => row.file === dataset));
  if (dataset && !row) byId("count").textContent = `This report has no data set called ${dataset}.`;
  if (row) left ??= {top: scrollY, focus: document.activeElement};
  byId("report").hidden = byId("record").open = Boolean(row);
  if (row) showRecord(row, records[row.number]);
  document.title = row ? `${byId("record-name").textContent} · ${TITLE}` : TITLE;
  if (row) {
    scrollTo(0, 0);
    byId("record-name").focus();
  } else if (left) {
    left.focus.focus({preventScroll: true});
    scrollTo(0, left.top);
    left = null;
  }
  look();
}

function reach(heading) {
  heading.tabIndex = -1;
  heading.focus({preventScroll: true});
  heading.scrollIntoView();
}

document.addEventListener("click", async event => {
  const link = event.target.closest("a[href^='#']"), heading = event.target.closest("#table th");
  if (heading) {
    const falls = heading.ariaSort === "ascending" || (!heading.ariaSort && heading.className === "n");
    go({sort: (falls ? -1 : 1) * (heading.cellIndex + 1)}, "replaceState");
  }
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const [name, value] = link.getAttribute("href").slice(1).split("=").map(decodeURIComponent);
  if (name === "dataset") go({dataset: value});
  else if (value) await go({...Object.fromEntries(FILTERS.map(id => [id, ""])), [name]: value}).then(() => reach(byId("listed")));
  else reach(byId(name).querySelector("h2"));
});
for (const id of FILTERS) {
  byId(id).addEventListener(id === "words" ? "input" : "change", () => go({[id]: byId(id).value}, "replaceState"));
}
byId("record").addEventListener("submit", event => { event.preventDefault(); go({dataset: ""}); });
addEventListener("keydown", ({key}) => key === "Escape" && byId("record").open && go({dataset: ""}));
addEventListener("popstate", follow);
addEventListener("pageshow", async () => {
  listed = null;
  await follow();
  const {dataset, ...filter} = address();
  if (!byId("record").open && (dataset || FILTERS.some(id => filter[id]))) reach(byId("listed"));
});
addEventListener("beforeprint", () => { for (const each of document.querySelectorAll("details")) each.open = true; });
