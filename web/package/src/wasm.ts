import instantiate from "#wasm";
import { compile } from "../../glue/compile.js";

export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let read = async (url: URL): Promise<WasmSource> => url;
let loading: Promise<WebAssembly.Module> | undefined;

/** Node cannot fetch a file. */
export function readWasmWith(reader: typeof read): void {
  read = reader;
}

/** Loads the wasm, once. Everything calls it, so you need it only to say where `inforce.wasm` is. */
export async function init(source?: WasmSource): Promise<void> {
  await load(source);
}

/** The same, giving the compiled module for a worker to share. */
export function load(source?: WasmSource): Promise<WebAssembly.Module> {
  const start = async () => {
    // Bundlers know this form of URL, and copy the file.
    const module = await compiled(await (source ?? read(new URL("./inforce.wasm", import.meta.url))));
    await instantiate({ module_or_path: module });
    return module;
  };
  loading ??= start().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function compiled(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) return compile(await fetch(source));
  if (source instanceof Response) return compile(source);
  return source instanceof WebAssembly.Module ? source : WebAssembly.compile(source);
}
