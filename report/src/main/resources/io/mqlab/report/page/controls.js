// Reading and zooming a chart by mouse, keyboard and touch.

// The stretch of the horizontal axis that some plots show together.
class View {
  plots = [];
  zoom = null;

  constructor(whole, least) {
    this.whole = whole;
    this.least = least;
  }

  range() {
    return this.zoom ?? this.whole;
  }

  show(from, length) {
    const [start, end] = this.whole;
    length = Math.min(end - start, Math.max(this.least, length));
    from = Math.max(start, Math.min(from, end - length));
    this.zoom = length < end - start ? [from, from + length] : null;
    const [min, max] = this.range();
    for (const plot of this.plots) {
      plot.setSelect({ width: 0, height: 0 }, false);
      plot.batch(() => plot.setScale("x", { min, max }));
    }
  }

  reset() {
    this.show(0, Infinity);
  }

  // The point "at" stays where it is.
  scale(factor, at = (this.range()[0] + this.range()[1]) / 2) {
    const [from, to] = this.range();
    this.show(at - (at - from) * factor, (to - from) * factor);
  }

  move(share) {
    const [from, to] = this.range();
    this.show(from + share * (to - from), to - from);
  }
}

const tooltip = element("div", "tooltip");
tooltip.hidden = true;
tooltip.setAttribute("role", "status");
document.body.append(tooltip);
addEventListener("scroll", () => (tooltip.hidden = true));

const tooltipRow = (name, value) =>
  element("div", "", element("span", "", name), element("span", "", value));

function showTooltip(plot, rows) {
  tooltip.replaceChildren(...rows);
  tooltip.hidden = false;
  const box = plot.over.getBoundingClientRect();
  const x = box.left + plot.cursor.left;
  const y = box.top + plot.cursor.top;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsRight = x + 16 + width < document.documentElement.clientWidth;
  tooltip.style.left = Math.max(4, fitsRight ? x + 16 : x - 16 - width) + "px";
  tooltip.style.top = Math.max(4, Math.min(y - 20, innerHeight - height - 4)) + "px";
}

function zoomButtons(view) {
  const button = (text, label, action) => {
    const made = element("button", "", text);
    made.type = "button";
    made.setAttribute("aria-label", label);
    made.addEventListener("click", action);
    return made;
  };
  return element(
    "div",
    "zoom screen-only",
    button("\u2039", "Move left", () => view.move(-0.5)),
    button("\u203a", "Move right", () => view.move(0.5)),
    button("\u2212", "Zoom out", () => view.scale(2)),
    button("+", "Zoom in", () => view.scale(0.5)),
    button("All", "Show all", () => view.reset()),
  );
}

// "stops" are the places that the keyboard visits, and "describe" gives the tooltip's rows.
function control(plot, view, stops, describe) {
  view.plots.push(plot);
  const read = (left) => {
    plot.setCursor({ left, top: plot.over.clientHeight / 2 });
    showTooltip(plot, describe(plot));
  };
  // The plot's own listener came first, so its cursor has moved by now.
  plot.over.addEventListener("mousemove", () => showTooltip(plot, describe(plot)));
  plot.over.addEventListener("mouseleave", () => (tooltip.hidden = true));
  plot.over.addEventListener("dblclick", () => view.reset());
  (plot.hooks.setSelect ??= []).push(() => {
    const { left, width } = plot.select;
    const [from, to] = [left, left + width].map((x) => plot.posToVal(x, "x"));
    tooltip.hidden = true;
    if (width > 0) view.show(from, to - from);
  });
  controlByKeys(plot, view, stops, read);
  controlByTouch(plot, view, read);
}

function controlByKeys(plot, view, stops, read) {
  let at = -1;
  const goTo = (index) => {
    at = Math.max(0, Math.min(stops.length - 1, index));
    const [from, to] = view.range();
    if (stops[at] < from || stops[at] > to) view.show(stops[at] - (to - from) / 2, to - from);
    read(plot.valToPos(stops[at], "x"));
  };
  const zoom = (factor) => () => {
    view.scale(factor, stops[at]);
    if (at >= 0) goTo(at);
  };
  const stride = Math.ceil(stops.length / 10);
  const actions = {
    ArrowRight: () => goTo(at + 1),
    ArrowLeft: () => goTo(at - 1),
    PageDown: () => goTo(at + stride),
    PageUp: () => goTo(at - stride),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    "+": zoom(0.5),
    "=": zoom(0.5),
    "-": zoom(2),
    0: zoom(1e9),
    Escape: () => (tooltip.hidden = true),
  };
  plot.root.tabIndex = 0;
  plot.root.addEventListener("blur", () => (tooltip.hidden = true));
  plot.root.addEventListener("keydown", (event) => {
    if (!actions[event.key] || !stops.length || event.ctrlKey || event.metaKey || event.altKey) return;
    actions[event.key]();
    event.preventDefault();
  });
}

// One finger reads. Two zoom and move, and keep the values beneath them in place.
function controlByTouch(plot, view, read) {
  const places = ({ touches }) =>
    [...touches].map((touch) => touch.clientX - plot.over.getBoundingClientRect().left);
  let held = [];
  const follow = (event) => {
    const [first, second] = places(event);
    if (second === undefined) return read(Math.max(0, Math.min(first, plot.over.clientWidth - 1)));
    if (event.cancelable) event.preventDefault();
    tooltip.hidden = true;
    const perPixel = (held[1] - held[0]) / (second - first);
    if (perPixel > 0) view.show(held[0] - first * perPixel, plot.over.clientWidth * perPixel);
  };
  plot.over.addEventListener("touchstart", (event) => {
    held = places(event).map((x) => plot.posToVal(x, "x"));
    follow(event);
  }, { passive: false });
  plot.over.addEventListener("touchmove", follow, { passive: false });
}
