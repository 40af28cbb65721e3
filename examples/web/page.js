// Takes the three files, and shows the best classes. `make dist TARGETS=wasm` puts the package here.

import { classify, nameClasses, pictureInput, pixelsFor } from "./classifier.js";
import { load } from "./redpoll/index.js";

const element = (selector) => document.querySelector(selector);

const readers = {
  model: (file) => load(file, { threads: 4 }),
  async labels(file) {
    const bytes = await file.arrayBuffer();
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      if (text.includes("\0")) throw new Error();
      return text
        .trimEnd()
        .split(/\r\n?|\n/)
        .map((line) => line.trim());
    } catch {
      throw new Error("it is not UTF-8 text; save it as that");
    }
  },
  picture: (file) =>
    createImageBitmap(file).catch(() => {
      throw new Error("it is not a picture that this browser can read");
    }),
};

/** For each kind of file, a promise of what it holds. */
const given = {};

function take(kind, file) {
  const label = element(`#${kind}`).parentElement;
  label.classList.add("is-given");
  label.querySelector("span").textContent = file.name;
  if (kind === "model")
    given.model?.then(
      (old) => old.dispose(),
      () => {},
    );
  given[kind] = readers[kind](file).catch((error) => {
    throw new Error(`${file.name}: ${error.message}`);
  });
}

/** The median over a third of a second, since the first calls also pack weights and compile. */
function timeCalls(model, pixels) {
  const times = [];
  for (const end = performance.now() + 300; !times.length || performance.now() < end; ) {
    const began = performance.now();
    model(pixels);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

function row(name, score) {
  const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const item = make("li");
  item.append(
    make("span", { className: "name", textContent: name }),
    make("span", { className: "score", textContent: score.toFixed(3) }),
    make("progress", { value: score || 0 }),
  );
  return item;
}

function show(model, labels, picture) {
  if (picture) {
    const { width, height } = picture;
    const view = Object.assign(element("#view"), { width, height, hidden: false });
    view.getContext("2d").drawImage(picture, 0, 0);
  }
  const input = model && pictureInput(model);
  element("#scaling").hidden = input?.type !== "float32";
  if (!model || !picture) return;
  const pixels = pixelsFor(input, picture, element("select").value);
  const scores = classify(model, pixels);
  const names = nameClasses(scores.length, labels);
  const best = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 5);
  element("#classes").append(...best.map((i) => row(names[i], scores[i])));
  const threads = `${model.threads} thread${model.threads > 1 ? "s" : ""}`;
  element("#time").textContent =
    `A call takes ${timeCalls(model, pixels).toFixed(1)} ms on ${threads}.`;
}

let latest = 0;

async function update() {
  const turn = ++latest;
  element("main").ariaBusy = "true";
  const outcomes = await Promise.allSettled([given.model, given.labels, given.picture]);
  if (turn !== latest) return;
  for (const selector of ["#problem", "#classes", "#time"]) element(selector).replaceChildren();
  try {
    const failure = outcomes.find(({ status }) => status === "rejected");
    if (failure) throw failure.reason;
    show(...outcomes.map(({ value }) => value));
  } catch (error) {
    element("#problem").textContent = error.message;
  }
  element("main").ariaBusy = null;
}

function kindOf(file) {
  if (file.type.startsWith("image/")) return "picture";
  return file.type.startsWith("text/") ? "labels" : "model";
}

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
