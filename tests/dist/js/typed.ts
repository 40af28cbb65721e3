// It is only compiled, against the installed package's types.

import { load, type Tensor, task, UnsupportedError } from "redpoll";

const model = await load("model.tflite", { threads: 2, limits: { milliseconds: 100 } });
const shape: number[] = model(new Float32Array(4)).shape;
const scores: Float32Array = model<Tensor<Float32Array>>({ data: [1, 2], shape }).data;
const named = model.signature("encode")<Record<string, Tensor>>({ texts: ["one", "two"] });
console.log(scores, named.tokens.shape, UnsupportedError);

// @ts-expect-error: an option that does not exist
await load("model.tflite", { thread: 2 });

const detect = await task("yolo.tflite", { labels: ["tit"], threshold: 0.5 });
const left: number | undefined = detect(new Image(), { time: 0 }).results[0].box?.[0];
console.log(left);
