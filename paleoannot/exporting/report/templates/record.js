// One data set, with its papers, plots, findings and columns.
const STEPS = {{ steps }};

function plot({title, about, axis, count, range, x, y}) {
  const caption = html("figcaption", {}, title, about && html("small", {class: "muted"}, about));
  if (!x) return html("figure", {}, caption, html("p", {class: "muted"}, "It holds no numbers to plot."));
  const number = value => String(Math.abs(value) >= 1000 && Math.abs(value) < 1e9 ? Math.round(value) : +value.toPrecision(4));
  const label = (left, top, anchor, text) => svg("text", {x: left, y: top, "text-anchor": anchor}, text);
  let along = 0;
  const points = x.map((step, index) => `${(along += step) / STEPS * 380} ${110 - y[index] / STEPS * 110}`);
  return html("figure", {}, caption,
    svg("svg", {viewBox: "-60 -8 450 158", role: "img", "aria-label": title},
      svg("path", {class: "axis", d: "M0 0v114h380"}),
      svg("path", {class: "series", d: `M${points.join("L")}h0`}),
      count < 40 && svg("path", {class: "series", style: "stroke-width:4", d: `M${points.join("h0M")}h0`}),
      label(-5, 6, "end", number(range[3])), label(-5, 112, "end", number(range[2])),
      label(0, 129, "start", number(range[0])), label(380, 129, "end", number(range[1])),
      label(190, 144, "middle", `${axis} · ${thousands(count)} values`)));
}

function table(headings, lines, shown) {
  const cells = html("tbody", {}, lines.map(line => html("tr", {}, line.map(cell => html("td", {}, cell)))));
  const whole = html("table", {class: "cards"}, html("thead", {}, html("tr", {}, headings.map(text => html("th", {}, text)))), cells);
  return folded(cells, shown, labelled(whole));
}
const bullets = (items, shown) => items.length > 0 && folded(html("ul", {}, items.map(item => html("li", {}, item))), shown);
const section = (heading, items, content) => items?.length > 0 && [html("h3", {}, heading), content(items)];
const paper = ([text, doi]) => [text, " ",
  doi && html("a", {href: "https://doi.org/" + doi.split("/").map(encodeURIComponent).join("/"), rel: "noreferrer"}, doi)];
const withCode = text => text.split("`").map((part, place) => place % 2 ? html("code", {}, part) : part);
const finding = ([severity, title, messages]) => html("div", {class: "finding"},
  html("span", {class: severity}, `${severity} `), html("b", {}, title), bullets(messages.map(withCode), 3));

function showRecord(row, record) {
  const cells = row.element.cells;
  byId("record-name").textContent = cells[0].textContent.trim();
  byId("record-body").replaceChildren(html("div", {},
    html("p", {}, [cells[1].textContent, record.place, cells[3].textContent].filter(Boolean).join(" · ")),
    html("p", {class: "muted"}, record.file),
    record.twins.map(([number, reason]) => html("p", {class: "twin"},
      html("b", {class: "warning"}, "The same record may be in "), opener(number), ` (${rows[number].file}): ${reason}`)),
    section("Papers", record.papers, papers => bullets(papers.map(paper), 5)),
    section("Plots", record.plots, plots => folded(html("div", {class: "charts"}, plots.map(plot)), 12)),
    section("Findings", record.findings, findings => findings.map(finding)),
    section("Columns", record.columns, columns => table(["Column", "Name", "Units", "Proxy", "Interpretation", "Values"], columns, 60)),
    section("Readiness", record.readiness, standards => table(["Standard", "Result", "Not met"],
      standards.map(([name, result, weighty, others]) =>
        [name, result, bullets([...weighty.map(text => html("b", {}, text)), ...others], Math.max(weighty.length, 4))]), Infinity)),
    section("Changelog", record.history, entries => table(["Version", "Curator", "When", "Changes"],
      entries.map(([version, curator, when, changes]) => [version, curator, when, bullets(changes, 3)]), 8))));
}
