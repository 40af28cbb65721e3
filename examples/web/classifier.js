// Feeds a picture to a classifier, and ranks its classes.

// The model gets (pixel - mean) / deviation, for each channel.
const SCALINGS = {
  signed: { mean: [127.5, 127.5, 127.5], deviation: [127.5, 127.5, 127.5] },
  unit: { mean: [0, 0, 0], deviation: [255, 255, 255] },
  bytes: { mean: [0, 0, 0], deviation: [1, 1, 1] },
  imagenet: { mean: [123.675, 116.28, 103.53], deviation: [58.395, 57.12, 57.375] },
};
const ARRAYS = { float32: Float32Array, uint8: Uint8Array, int8: Int8Array };

/** The input's type and layout. */
export function pictureInput(model) {
  const [{ type, shape }, ...others] = model.inputs().values();
  const isPlanar = shape[3] !== 3;
  if (
    others.length ||
    !ARRAYS[type] ||
    shape.length !== 4 ||
    shape[0] !== 1 ||
    (isPlanar && shape[1] !== 3)
  ) {
    throw new Error(
      `The model must take one colour picture, but takes ${type} of shape [${shape}].`,
    );
  }
  const [height, width] = isPlanar ? shape.slice(2) : shape.slice(1, 3);
  return { type, width, height, isPlanar };
}

/** Stretches the picture to the input's size, over white. An 8-bit input gets its type's whole range. */
export function pixelsFor({ type, width, height, isPlanar }, picture, scaling) {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  const { mean, deviation } = SCALINGS[type === "float32" ? scaling : "bytes"];
  const count = width * height;
  const pixels = new ARRAYS[type](3 * count);
  for (let i = 0; i < count; i++) {
    for (let c = 0; c < 3; c++) {
      const value = (data[4 * i + c] - mean[c]) / deviation[c];
      pixels[isPlanar ? c * count + i : 3 * i + c] = type === "int8" ? value - 128 : value;
    }
  }
  return pixels;
}

/** Scores from 0 to 1. Any that lie outside that range show that all are logits. */
export function classify(model, pixels) {
  const { data, shape } = model(pixels);
  if (!shape || shape.filter((dim) => dim > 1).length > 1) {
    throw new Error("The model is no classifier: it gives more than one list of scores.");
  }
  const [{ scale, zeroPoint }] = model.outputs().values();
  const scores = Array.from(data, (x) => (scale ? scale * (x - zeroPoint) : Number(x)));
  if (scores.every((x) => x >= 0 && x < 1.001)) return scores;
  const most = scores.reduce((a, b) => Math.max(a, b));
  const powers = scores.map((x) => Math.exp(x - most));
  const sum = powers.reduce((a, b) => a + b);
  return powers.map((x) => x / sum);
}

/** ImageNet's lists come with and without a first line for the background. */
export function nameClasses(count, labels) {
  if (!labels) return Array.from({ length: count }, (_, i) => `class ${i}`);
  const hasBackground = labels[0]?.toLowerCase() === "background";
  if (labels.length === count) return labels;
  if (labels.length === count + 1 && hasBackground) return labels.slice(1);
  if (labels.length === 1000 && count === 1001 && !hasBackground) return ["background", ...labels];
  throw new Error(`There are ${labels.length} labels, but the model has ${count} classes.`);
}
