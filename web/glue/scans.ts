// The worker's end: it runs the page's jobs, and asks the page for files.
import init, { Scanner } from "#wasm";
import { type Answer, type Request, relayedFiles } from "./relay.js";
import type { ToPage, ToWorker } from "./worker.js";

export function serveScans(): void {
  const send = (message: ToPage) => postMessage(message);
  const waiting = new Map<number, (value: Answer) => void>();
  let scanner: Scanner;
  let calls = 0;
  const ask = (id: number, request: Request) =>
    new Promise<Answer>((resolve) => {
      waiting.set(calls, resolve);
      send({ type: "request", id, call: calls++, request });
    });
  // Running out of memory is no panic, so the wasm cannot report it.
  const die = (cause: unknown) => send({ type: "died", cause: String(cause) });
  addEventListener("error", ({ message }) => die(message));
  addEventListener("unhandledrejection", ({ reason }) => die(reason));
  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "start") {
      await init({ module_or_path: data.module });
      scanner = new Scanner();
      send({ type: "ready" });
      Scanner.rehearse();
    } else if (data.type === "answer") {
      waiting.get(data.call)?.(data.value);
      waiting.delete(data.call);
    } else {
      const { id, job, input } = data;
      const project =
        !input || input instanceof Uint8Array ? input : relayedFiles(input, (request) => ask(id, request));
      await scanner.run(job, project, (json) => send({ type: "reply", id, json }));
      send({ type: "done", id });
    }
  };
}
