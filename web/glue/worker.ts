// Both ends of the worker. A dropped folder cannot be sent to one, so the page reads for it.
import init, { Scanner as WasmScanner } from "inforce-wasm";
import type { ByteRange, Files, Scanner } from "./types";

type Flags = Pick<Files, "name" | "links" | "partialListings">;

type ToWorker =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "run"; id: number; job: string; input?: Uint8Array | Flags }
  | { type: "answer"; call: number; value?: unknown };

type Call = { type: "list" | "read"; id: number; call: number; path: string; range?: ByteRange };

type ToPage =
  { type: "ready" } | { type: "reply"; id: number; json: string } | { type: "done"; id: number } | Call;

/** The worker shares the page's compiled module. Without a worker, scans run in the page. */
export async function startWorker(script: string, module: Promise<WebAssembly.Module>) {
  try {
    const worker = new Worker(script);
    const ready = new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: resolve, onerror: reject }),
    );
    await Promise.all([ready, module.then((module) => worker.postMessage({ type: "start", module }))]);
    return scannerIn(worker);
  } catch {
    return undefined;
  }
}

function scannerIn(worker: Worker): Scanner {
  const send = (message: ToWorker, transfer: Transferable[] = []) => worker.postMessage(message, transfer);
  const listeners = new Map<number, (json: string) => void>();
  const folders = new Map<number, Files>();
  let jobs = 0;
  worker.onmessage = async ({ data }: MessageEvent<ToPage>) => {
    if (data.type === "reply") listeners.get(data.id)?.(data.json);
    else if (data.type === "done") listeners.delete(data.id);
    else if (data.type !== "ready") {
      const value = await folders
        .get(data.id)
        ?.[data.type](data.path, data.range)
        .catch(() => undefined);
      send({ type: "answer", call: data.call, value }, value instanceof Uint8Array ? [value.buffer] : []);
    }
  };
  return {
    run(job, input, reply) {
      const id = jobs++;
      listeners.set(id, reply);
      if (!input || input instanceof Uint8Array) return send({ type: "run", id, job, input });
      folders.set(id, input);
      const { name, links, partialListings } = input;
      send({ type: "run", id, job, input: { name, links, partialListings } });
    },
  };
}

export function serveScans(): void {
  const send = (message: ToPage) => postMessage(message);
  const waiting = new Map<number, (value: unknown) => void>();
  let scanner: WasmScanner;
  let calls = 0;
  const ask = <T>(call: Omit<Call, "call">) =>
    new Promise<T>((resolve, reject) => {
      waiting.set(calls, (value) => (value === undefined ? reject() : resolve(value as T)));
      send({ ...call, call: calls++ });
    });
  const folder = (id: number, flags: Flags): Files => ({
    ...flags,
    list: (path) => ask({ type: "list", id, path }),
    read: (path, range) => ask({ type: "read", id, path, range }),
  });
  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "start") {
      await init({ module_or_path: data.module }).catch(reportError);
      scanner = new WasmScanner();
      send({ type: "ready" });
      WasmScanner.rehearse();
    } else if (data.type === "answer") {
      waiting.get(data.call)?.(data.value);
      waiting.delete(data.call);
    } else {
      const { id, job, input } = data;
      const project = !input || input instanceof Uint8Array ? input : folder(id, input);
      await scanner.run(job, project, (json) => send({ type: "reply", id, json }));
      send({ type: "done", id });
    }
  };
}
