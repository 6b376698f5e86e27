// The panel's end of the protocol.
import { type Answer, type FilesInfo, type Request, relayedFiles } from "../../glue/relay.js";
import type { Files } from "../../glue/types.js";
import type { InforcePanel } from "./panel.js";
import type { HostMessage, PanelMessage, Port } from "./protocol.js";
import { listen, send } from "./protocol.js";

interface Waiting {
  request: Request;
  settle(answer: Answer): void;
}

/** Lets whoever is at the other end of `port` drive `panel`. */
export function serve(panel: InforcePanel, port: Port): void {
  const tell = (message: PanelMessage) => send(port, message);
  const ready: PanelMessage = { type: "ready", instance: Math.random().toString(36).slice(2) };
  const batches = new Map<number, Waiting[]>();
  let lastId = 0;

  function remoteFiles(project: number, info: FilesInfo): Files {
    let waiting: Waiting[] = [];
    const flush = () => {
      batches.set(++lastId, waiting);
      tell({ type: "requests", id: lastId, project, requests: waiting.map(({ request }) => request) });
      waiting = [];
    };
    // Requests made together travel together: a message costs more than a listing.
    const ask = (request: Request) =>
      new Promise<Answer>((settle) => waiting.push({ request, settle }) === 1 && queueMicrotask(flush));
    return relayedFiles(info, ask);
  }

  function receive(message: HostMessage): void {
    switch (message.type) {
      case "hello":
        tell(ready);
        break;
      case "open-files":
        panel.openFiles(remoteFiles(message.project, message));
        break;
      case "open-text":
        panel.openText(message.text);
        break;
      case "active-file":
        panel.setActiveFile(message.path);
        break;
      case "theme":
        panel.setTheme(message.theme);
        break;
      case "changed":
        panel.filesChanged(message.paths);
        break;
      case "unsaved":
        panel.setUnsaved(message.paths);
        break;
      case "answers":
        for (const [position, { settle }] of (batches.get(message.id) ?? []).entries()) {
          settle(message.answers[position] ?? null);
        }
        batches.delete(message.id);
    }
  }

  listen(port, receive, (message) => tell({ type: "error", message }));
  panel.addEventListener("inforce-open", ({ detail }) => tell({ type: "open", ...detail }));
  panel.addEventListener("inforce-audit", ({ detail }) => tell({ type: "audit", audit: detail }));
  panel.addEventListener("inforce-error", ({ detail }) => tell({ type: "error", message: detail }));
  tell(ready);
}
