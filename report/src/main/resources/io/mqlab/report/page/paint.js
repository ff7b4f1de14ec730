// What charts paint for themselves: bands, lanes and legend keys. All in CSS pixels.

const LANE_HEIGHT = 22;
const GUTTER = 68;

const colours = new Map();
function colour(name) {
  if (!colours.has(name)) {
    colours.set(name, getComputedStyle(document.body).getPropertyValue("--" + name).trim());
  }
  return colours.get(name);
}

const chartFont = (weight = 400) => `${weight} 12px ${colour("sans")}`;

// Each of Chart.Stroke. Alphas are the last byte of a hex colour.
const STROKES = {
  SOLID: { width: 1.5 },
  BOLD: { width: 2 },
  BOLD_DASHED: { width: 2, dash: [6, 4] },
  FILLED: { width: 1, fillAlpha: "47" },
  FAINT: { width: 1, alpha: "73" },
  DASHED: { width: 1, dash: [5, 4] },
  MARK: { width: 1.5, unlisted: true },
  DOTS: { width: 0, dot: 6 },
  LARGE_DOTS: { width: 0, dot: 11 },
};

// Each of Chart.Style: its fill, and the colour of a label on it.
const STYLES = {
  ASIDE: ["hatch", "ink"],
  FAULT: ["violet", "paper"],
  MOMENT: ["ink"],
  LOSS: ["bad", "paper"],
  STRONG: ["blue", "paper"],
  CALM: ["pale-blue", "ink"],
  NEUTRAL: ["pale-grey", "ink"],
  UNEASY: ["pale-orange", "ink"],
  ALARMING: ["stale", "black"],
  STILL: ["grey", "ink"],
  DEAD: ["charcoal", "paper"],
  UNDERLINE: ["ink"],
};

function line(ctx, x0, y0, x1, y1) {
  ctx.beginPath();
  ctx.moveTo(x0, y0);
  ctx.lineTo(x1, y1);
  ctx.stroke();
}

function clip(ctx, x, y, width, height) {
  ctx.beginPath();
  ctx.rect(x, y, width, height);
  ctx.clip();
}

function paintStyle(ctx, style, x, y, width, height) {
  ctx.save();
  ctx.fillStyle = ctx.strokeStyle = colour(STYLES[style][0]);
  if (style === "ASIDE") {
    clip(ctx, x, y, width, height);
    for (let at = x - height; at < x + width; at += 6) line(ctx, at, y + height, at + height, y);
  } else if (style === "MOMENT") {
    ctx.translate(x, y + height / 2);
    ctx.rotate(Math.PI / 4);
    ctx.fillRect(-3.5, -3.5, 7, 7);
  } else if (style === "UNDERLINE") {
    ctx.fillStyle = colour("paper");
    ctx.fillRect(x, y + height - 4, width, 4);
    ctx.lineWidth = 3;
    ctx.setLineDash([4, 2]);
    line(ctx, x, y + height - 1.5, x + width, y + height - 1.5);
  } else {
    ctx.fillRect(x, y, width, height);
  }
  ctx.restore();
}

// Calls the painter with the plot's box, and a function from a span to its visible pixels.
function paintOn(plot, painter) {
  const ratio = uPlot.pxRatio;
  const [left, top, width, height] = ["left", "top", "width", "height"].map(
    (side) => plot.bbox[side] / ratio,
  );
  const { min, max } = plot.scales.x;
  const x = (ms) => left + ((Math.min(max, Math.max(min, ms)) - min) / (max - min)) * width;
  const place = ([startMs, endMs]) => (endMs < min || startMs > max ? null : [x(startMs), x(endMs)]);
  const ctx = plot.ctx;
  ctx.save();
  ctx.scale(ratio, ratio);
  ctx.lineWidth = 1;
  ctx.setLineDash([]);
  painter(ctx, { left, top, width, height }, place);
  ctx.restore();
}

function paintBands(plot, bands) {
  paintOn(plot, (ctx, box, place) => {
    const shown = bands.filter(place);
    // A wall of failover lines would hide the series; their lane still marks them.
    const fewMoments = shown.filter((band) => band[2] === "MOMENT").length < box.width / 20;
    const shade = new Path2D();
    for (const band of shown) {
      const [from, to] = place(band);
      const style = band[2];
      if (style === "FAULT") {
        shade.rect(from, box.top, Math.max(1, to - from), box.height);
      } else if (style === "LOSS") {
        paintStyle(ctx, style, from, box.top - 3, Math.max(3, to - from), 3);
      } else if (style !== "MOMENT") {
        paintStyle(ctx, style, from, box.top, to - from, box.height);
      } else if (fewMoments) {
        ctx.strokeStyle = colour("quiet");
        ctx.setLineDash([2, 3]);
        line(ctx, Math.round(from) + 0.5, box.top, Math.round(from) + 0.5, box.top + box.height);
        ctx.setLineDash([]);
      }
    }
    ctx.fillStyle = colour("shade");
    ctx.fill(shade);
  });
}

function shorten(ctx, text, width) {
  if (ctx.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, 80);
  while (letters.length && ctx.measureText(letters.join("") + "\u2026").width > width) letters.pop();
  return letters.length < 5 ? "" : letters.join("") + "\u2026";
}

// Inside the span if it fits, or else beside it. Only a name is cut short, never a figure.
function paintLabel(ctx, [, , style, label], [from, to], [roomFrom, roomTo], y) {
  const [fill, onFill] = STYLES[style];
  const width = ctx.measureText(label).width;
  const gap = style === "MOMENT" ? 9 : 5;
  const write = (text, x, name) => {
    ctx.fillStyle = colour(name);
    ctx.fillText(text, x, y);
    return Math.max(to, x + ctx.measureText(text).width);
  };
  const beside = ["LOSS", "FAULT"].includes(style) ? fill : "ink";
  if (width + 8 <= to - from) return write(label, from + Math.min(6, (to - from - width) / 2), onFill);
  if (to + width + 2 * gap <= roomTo) return write(label, to + gap, beside);
  if (from - width - 2 * gap >= roomFrom) return write(label, from - gap - width, beside);
  if (!onFill || style === "LOSS" || to - from < 12) return to;
  const short = shorten(ctx, label, to - from - 6) || (label.match(/^\d+(?=\.)/)?.[0] ?? "");
  return ctx.measureText(short).width + 4 <= to - from ? write(short, from + 3, onFill) : to;
}

function paintLanes(plot, lanes) {
  paintOn(plot, (ctx, box, place) => {
    ctx.textBaseline = "middle";
    lanes.forEach((lane, row) => {
      const top = box.top + row * LANE_HEIGHT + 1;
      const height = LANE_HEIGHT - 3;
      const middle = top + height / 2 + 0.5;
      ctx.font = chartFont();
      ctx.textAlign = "right";
      ctx.fillStyle = colour("quiet");
      ctx.fillText(shorten(ctx, lane.name, GUTTER - 8), box.left - 8, middle);

      const shown = lane.spans.filter(place);
      for (const span of shown) {
        const [from, to] = place(span);
        const width = to - from;
        const drawn = width > 6 ? width - 1 : Math.max(width, span[2] === "LOSS" ? 3 : 1);
        paintStyle(ctx, span[2], from, top, drawn, height);
      }

      ctx.textAlign = "left";
      const labelled = shown.filter((span) => span[2] !== "UNDERLINE");
      const lifted = shown.length > labelled.length ? 1.5 : 0;
      let taken = box.left;
      labelled.forEach((span, i) => {
        const next = i + 1 < labelled.length ? place(labelled[i + 1])[0] : box.left + box.width;
        ctx.font = chartFont(span[2] === "LOSS" ? 600 : 400);
        const end = paintLabel(ctx, span, place(span), [taken, next], middle - lifted);
        taken = Math.max(taken, end);
      });
    });
  });
}

// A legend's sample of a series or of a style.
function paintKey(canvas, { style, stroke, colour: name }) {
  const [width, height, ratio] = [18, 10, 3];
  canvas.width = width * ratio;
  canvas.height = height * ratio;
  const ctx = canvas.getContext("2d");
  ctx.scale(ratio, ratio);
  if (style) return paintStyle(ctx, style, 0, 0, width, height);
  const pen = STROKES[stroke];
  if (pen.fillAlpha) {
    ctx.fillStyle = colour(name) + pen.fillAlpha;
    ctx.fillRect(0, 4, width, height);
  }
  ctx.strokeStyle = colour(name) + (pen.alpha ?? "");
  ctx.lineWidth = pen.width + 0.5;
  ctx.setLineDash(pen.dash ?? []);
  line(ctx, 0, pen.fillAlpha ? 3 : 6, width, pen.fillAlpha ? 3 : 6);
}
