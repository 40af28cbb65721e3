// Shows what a model makes of a picture or the camera. `make dist TARGETS=wasm` puts the package here.

import { draw, nameOf } from "./drawing.js";
import { task } from "./redpoll/index.js";

const element = (selector) => document.querySelector(selector);
const make = (tag, fields) => Object.assign(document.createElement(tag), fields);

const SCALINGS = {
  own: {},
  signed: { mean: 127.5, std: 127.5 },
  unit: { mean: 0, std: 255 },
  bytes: { mean: 0, std: 1 },
  imagenet: { mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375] },
};

/** The files by their kind, and the camera's video while that is on. */
const given = {};
let latest = 0;

function take(kind, file) {
  const label = element(`#${kind}`).parentElement;
  label.classList.add("is-given");
  label.querySelector("span").textContent = file.name;
  given[kind] = file;
  if (kind === "picture") stopCamera();
  if (kind === "model") {
    element("select").value = "own";
    element("#scaling").hidden = true;
  }
}

function stopCamera() {
  for (const track of given.camera?.srcObject.getTracks() ?? []) track.stop();
  given.camera = undefined;
  element("#camera").textContent = "Use the camera";
}

async function startCamera() {
  const video = make("video", {
    muted: true,
    playsInline: true,
    srcObject: await navigator.mediaDevices.getUserMedia({ video: true }),
  });
  await video.play();
  stopCamera();
  given.camera = video;
  element("#camera").textContent = "Stop the camera";
}

function row(result) {
  const item = make("li");
  item.append(
    make("span", { className: "name", textContent: nameOf(result) }),
    make("span", { className: "score", textContent: result.score?.toFixed(3) }),
    make("progress", { value: result.score || 0 }),
  );
  return item;
}

function show(model, picture, options) {
  const began = performance.now();
  const answer = model(picture, options);
  const threads = `${model.threads} thread${model.threads > 1 ? "s" : ""}`;
  element("#time").textContent =
    `A call takes ${(performance.now() - began).toFixed(1)} ms on ${threads}.`;
  element("#classes").replaceChildren(...answer.results.slice(0, 8).map(row));
  draw(element("#view"), picture, answer);
}

/** A first call tells the kind, packs the weights, and lets the browser compile. */
async function open(picture, kind) {
  const onAssumption = (text) => element("#notes").append(make("li", { textContent: text }));
  element("#notes").replaceChildren();
  const model = await task(given.model, {
    threads: 4,
    labels: given.labels,
    kind,
    onAssumption,
    ...SCALINGS[element("select").value],
  });
  try {
    if (model(picture).kind !== "tensor") return model;
  } catch (error) {
    model.dispose();
    throw error;
  }
  model.dispose();
  return open(picture, "classes");
}

async function present(turn) {
  const picture =
    given.camera ??
    (given.picture &&
      (await createImageBitmap(given.picture).catch(() => {
        throw new Error(`${given.picture.name}: it is not a picture that this browser can read`);
      })));
  if (!picture || turn !== latest) return;
  draw(element("#view"), picture);
  const model = given.model && (await open(picture));
  try {
    do {
      if (turn !== latest) return;
      if (model) show(model, picture, given.camera && { time: picture.currentTime });
      else draw(element("#view"), picture);
      element("main").ariaBusy = null;
    } while (given.camera && (await new Promise(requestAnimationFrame)));
  } finally {
    model?.dispose();
  }
}

async function update(before) {
  const turn = ++latest;
  element("main").ariaBusy = "true";
  for (const selector of ["#problem", "#classes", "#time", "#notes"])
    element(selector).replaceChildren();
  try {
    await before?.();
    await present(turn);
  } catch (error) {
    const needsScaling = error.message.includes("how to scale pixels");
    if (needsScaling) element("#scaling").hidden = false;
    if (turn === latest)
      element("#problem").textContent = needsScaling
        ? "Choose the pixels' scaling above."
        : error.message;
  }
  if (turn === latest) element("main").ariaBusy = null;
}

function kindOf(file) {
  if (file.type.startsWith("image/")) return "picture";
  return /\.(txt|json|ya?ml|csv|tsv|pbtxt|names)$/i.test(file.name) ? "labels" : "model";
}

element("#camera").addEventListener("click", () => update(given.camera ? stopCamera : startCamera));
document.addEventListener("change", ({ target }) => {
  if (target.files?.length) take(target.id, target.files[0]);
  update();
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const box = event.target.closest(".files label")?.querySelector("input");
  const files = [...event.dataTransfer.files];
  for (const file of files) take(box && files.length === 1 ? box.id : kindOf(file), file);
  update();
});
