// The map: zooming, dragging, and choosing among dots that overlap.
const map = byId("map"), dots = [...map.querySelectorAll("circle")], view = map.viewBox.baseVal;
const WHOLE = {width: view.width, height: view.height}, RADIUS = +dots[0]?.getAttribute("r"), REACH = 9, MOST_ZOOM = 256;
let centre = {x: WHOLE.width / 2, y: WHOLE.height / 2}, grabbed = null, dragged = 0;

function look(zoom = WHOLE.width / view.width) {
  const scale = 1 / Math.min(Math.max(zoom, 1), MOST_ZOOM), within = (value, most) => Math.min(Math.max(value, 0), most);
  [view.width, view.height] = [WHOLE.width * scale, WHOLE.height * scale];
  view.x = within(centre.x - view.width / 2, WHOLE.width - view.width);
  view.y = within(centre.y - view.height / 2, WHOLE.height - view.height);
  map.classList.toggle("zoomed", scale < 1);
  const size = scale * Math.max(1, 0.7 * WHOLE.width / (map.clientWidth || WHOLE.width));  // Dots stay visible on a phone.
  if (map.style.getPropertyValue("--scale") === String(size)) return;
  map.style.setProperty("--scale", size);
  for (const dot of dots) dot.setAttribute("r", RADIUS * size);
}

function choose(event) {
  centre = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const distance = dot => Math.hypot(dot.cx.baseVal.value - centre.x, dot.cy.baseVal.value - centre.y);
  const near = dots.filter(dot => distance(dot) <= REACH * view.width / map.clientWidth).sort((a, b) => distance(a) - distance(b));
  byId("choice").hidden = near.length < 2;
  if (near.length === 1) go({dataset: rows[near[0].dataset.open].key});
  if (near.length < 2) return;
  const line = ({dataset: {open}}) => html("li", {}, opener(open), " ", html("span", {class: "muted"}, rows[open].file));
  byId("choice").replaceChildren(html("p", {}, `${thousands(near.length)} data sets lie here. Choose one, or zoom in.`), html("ul", {}, near.map(line)));
  byId("choice").focus({preventScroll: true});
  byId("choice").firstChild.scrollIntoView({block: "nearest"});
}

map.addEventListener("pointerdown", event => { [grabbed, dragged] = [event, 0]; });
addEventListener("pointerup", () => { grabbed = null; });
map.addEventListener("pointermove", event => {
  if (!grabbed) return;
  const [x, y] = [grabbed.clientX - event.clientX, grabbed.clientY - event.clientY], unit = view.width / map.clientWidth;
  [grabbed, dragged] = [event, dragged + Math.hypot(x, y)];
  centre = {x: view.x + view.width / 2 + x * unit, y: view.y + view.height / 2 + y * unit};
  look();
});
map.addEventListener("click", event => dragged < 5 && choose(event));
byId("zoom-in").addEventListener("click", () => look(2 * WHOLE.width / view.width));
byId("zoom-out").addEventListener("click", () => look(WHOLE.width / view.width / 2));
byId("zoom-fit").addEventListener("click", () => look(1));
addEventListener("resize", () => look());
