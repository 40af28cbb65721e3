// Emscripten writes this script.
import type { Start } from "./native.js";

declare const start: Start;
export default start;
