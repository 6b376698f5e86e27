import { readFile } from "node:fs/promises";
import { readWasmWith } from "./wasm.js";

export { folder } from "./folder.js";
export * from "./index.js";

readWasmWith((url) => readFile(url));
