import instantiate from "#wasm";

export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let read = async (url: URL): Promise<WasmSource> => url;
let loading: Promise<unknown> | undefined;

/** Node cannot fetch a file. */
export function readWasmWith(reader: typeof read): void {
  read = reader;
}

/** Loads the wasm, once. Everything calls it, so you need it only to say where `inforce.wasm` is. */
export async function init(source?: WasmSource): Promise<void> {
  // Bundlers know this form of URL, and copy the file.
  const load = async () =>
    instantiate({ module_or_path: source ?? (await read(new URL("./inforce.wasm", import.meta.url))) });
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  await loading;
}
