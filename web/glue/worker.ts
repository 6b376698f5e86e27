// The page's end of the worker. A folder cannot be sent to one, so the page reads for it.
import { type Answer, answer, type FilesInfo, infoOf, type Request } from "./relay.js";
import type { Files, Scanner } from "./types.js";

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "run"; id: number; job: string; input?: Uint8Array | FilesInfo }
  | { type: "answer"; call: number; value: Answer };

export type ToPage =
  | { type: "ready" }
  | { type: "died"; cause: string }
  | { type: "reply"; id: number; json: string }
  | { type: "done"; id: number }
  | { type: "request"; id: number; call: number; request: Request };

export interface WorkerScanner extends Scanner {
  stop(): void;
}

/** The worker shares the page's compiled module. Where a page may have none, scans run in the page. */
export async function startWorker(
  script: URL,
  module: Promise<WebAssembly.Module>,
): Promise<WorkerScanner | undefined> {
  let worker: Worker | undefined;
  try {
    // A worker's script must be of the page's origin, as a copy in a blob is.
    const isOwn = script.origin === location.origin;
    const started = new Worker(isOwn ? script : URL.createObjectURL(await (await fetch(script)).blob()));
    worker = started;
    const ready = new Promise((resolve, reject) => {
      started.onmessage = ({ data }: MessageEvent<ToPage>) =>
        (data.type === "ready" ? resolve : reject)(data);
      started.onerror = reject;
    });
    await Promise.all([ready, module.then((module) => started.postMessage({ type: "start", module }))]);
    return scannerIn(started);
  } catch {
    worker?.terminate();
    return undefined;
  }
}

function scannerIn(worker: Worker): WorkerScanner {
  const send = (message: ToWorker, transfer: Transferable[] = []) => worker.postMessage(message, transfer);
  const listeners = new Map<number, (json: string) => void>();
  const folders = new Map<number, Files>();
  let jobs = 0;
  worker.onmessage = async ({ data }: MessageEvent<ToPage>) => {
    if (data.type === "reply") listeners.get(data.id)?.(data.json);
    else if (data.type === "done") listeners.delete(data.id);
    else if (data.type === "died") {
      const reply = JSON.stringify({ Panicked: `the scan ended, perhaps out of memory (${data.cause})` });
      for (const listener of listeners.values()) listener(reply);
    } else if (data.type === "request") {
      const value = await answer(folders.get(data.id), data.request);
      send({ type: "answer", call: data.call, value }, value instanceof Uint8Array ? [value.buffer] : []);
    }
  };
  return {
    run(job, input, reply) {
      const id = jobs++;
      listeners.set(id, reply);
      if (!input || input instanceof Uint8Array) return send({ type: "run", id, job, input });
      folders.set(id, input);
      send({ type: "run", id, job, input: infoOf(input) });
    },
    stop: () => worker.terminate(),
  };
}
