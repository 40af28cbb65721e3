// Draws a task's answer over its picture.

const colour = (index, alpha = 1) => `hsl(${(140 + 137.5 * index) % 360} 90% 65% / ${alpha})`;
const LEAST_VISIBILITY = 0.3;

export const nameOf = (result) => result.label ?? `class ${result.class}`;

function drawTag(context, result, line) {
  const text = `${nameOf(result)} ${Math.round(100 * result.score)}%`;
  const [width, height] = [context.measureText(text).width + 4 * line, 10 * line];
  const left = Math.max(0, Math.min(result.box[0], context.canvas.width - width));
  const top = result.box[1] - (result.box[1] >= height ? height : 0);
  context.fillStyle = colour(result.class);
  context.fillRect(left, top, width, height);
  context.fillStyle = "black";
  context.fillText(text, left + 2 * line, top + 7.5 * line);
}

function drawPoints(context, { points, visibility }, edges, line) {
  const isSeen = (i) => !(visibility?.[i] < LEAST_VISIBILITY);
  const radius = points.length > 100 ? line / 3 : 1.3 * line;
  context.lineWidth = points.length > 100 ? line / 2 : line;
  context.beginPath();
  for (const [from, to] of edges.filter((edge) => edge.every(isSeen))) {
    context.moveTo(points[from][0], points[from][1]);
    context.lineTo(points[to][0], points[to][1]);
  }
  context.stroke();
  context.fillStyle = "white";
  context.beginPath();
  for (const [x, y] of points.filter((_, i) => isSeen(i))) {
    context.moveTo(x, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  context.fill();
}

/** Fills runs of pixels that go along the rows of a box, and may wrap. */
function fillRun(context, start, length, left, top, width) {
  for (let at = start; at < start + length; ) {
    const count = Math.min(start + length - at, width - (at % width));
    context.fillRect(left + (at % width), top + Math.floor(at / width), count, 1);
    at += count;
  }
}

function drawInstance(context, { box: [left, top, right], runs }) {
  let at = 0;
  for (const [index, length] of runs.entries()) {
    if (index % 2) fillRun(context, at, length, left, top, right - left);
    at += length;
  }
}

function drawMask(context, { data, shape: [height, width] }) {
  const layer = new OffscreenCanvas(width, height).getContext("2d");
  for (let start = 0, end = 0; start < data.length; start = end) {
    while (data[end] === data[start]) end++;
    layer.fillStyle = colour(data[start], data[start] ? 0.5 : 0);
    fillRun(layer, start, end - start, 0, 0, width);
  }
  context.drawImage(layer.canvas, 0, 0, context.canvas.width, context.canvas.height);
}

/** `answer` may be undefined. */
export function draw(canvas, picture, answer) {
  const made = answer?.picture;
  const [width, height] = [
    made?.width ?? picture.videoWidth ?? picture.width,
    made?.height ?? picture.videoHeight ?? picture.height,
  ];
  const context = Object.assign(canvas, { width, height, hidden: false }).getContext("2d");
  if (made) return context.putImageData(new ImageData(made.data, width, height), 0, 0);
  context.drawImage(picture, 0, 0);
  if (answer?.mask) drawMask(context, answer.mask);
  const line = Math.max(2, width / 300);
  context.font = `${7 * line}px system-ui, sans-serif`;
  for (const result of answer?.results.filter(({ box }) => box).reverse() ?? []) {
    const [left, top, right, bottom] = result.box;
    Object.assign(context, {
      lineWidth: line,
      strokeStyle: colour(result.class),
      fillStyle: colour(result.class, 0.5),
    });
    if (result.mask) drawInstance(context, result.mask);
    if (answer.kind === "detections") context.strokeRect(left, top, right - left, bottom - top);
    if (result.points) drawPoints(context, result, answer.edges ?? [], line);
    drawTag(context, result, line);
  }
}
