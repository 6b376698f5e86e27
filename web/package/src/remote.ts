// The host's end of the protocol. It loads no wasm.
import { answer, infoOf } from "../../glue/relay.js";
import type { Files } from "../../glue/types.js";
import type { Controls, Listeners } from "./controls.js";
import type { HostMessage, PanelMessage, Port } from "./protocol.js";
import { listen, send, windowPort } from "./protocol.js";

export type { Controls, Listeners, Place, Theme } from "./controls.js";
export { type HostMessage, type PanelMessage, type Port, VERSION } from "./protocol.js";

export interface RemotePanel extends Controls {
  /** Stops answering the panel. */
  disconnect(): void;
}

/** Loads the package's `frame.html` from `url` into `frame`, and talks to that origin alone. */
export function connectFrame(
  frame: HTMLIFrameElement,
  url: string | URL,
  listeners?: Listeners,
): RemotePanel {
  const address = new URL(url, document.baseURI);
  address.searchParams.set("origin", location.origin);
  const port = windowPort(() => frame.contentWindow, address.origin);
  frame.src = address.href;
  return connect(port, listeners);
}

/** Drives a panel over any transport. A panel that starts late, or reloads, is told everything again. */
export function connect(port: Port, listeners: Listeners = {}): RemotePanel {
  const state = new Map<string, HostMessage>();
  let project = 0;
  let files: Files | undefined;
  let instance: string | undefined;
  let stopWatching: (() => void) | undefined;

  const tell = (message: HostMessage) => instance !== undefined && send(port, message);
  const set = (key: string, message: HostMessage) => {
    state.set(key, message);
    tell(message);
  };

  const filesChanged = (paths: string[]) => tell({ type: "changed", paths });
  const offer = (offered?: Files) => {
    stopWatching?.();
    files = offered;
    stopWatching = offered?.watch?.(filesChanged);
  };

  const receive = async (message: PanelMessage) => {
    switch (message.type) {
      case "ready":
        if (message.instance === instance) return;
        instance = message.instance;
        return state.forEach(tell);
      case "requests": {
        const current = message.project === project ? files : undefined;
        const answers = message.requests.map((request) =>
          isInside(request.path) ? answer(current, request) : null,
        );
        return tell({ type: "answers", id: message.id, answers: await Promise.all(answers) });
      }
      case "open":
        return isInside(message.path) && listeners.onOpen?.({ path: message.path, line: message.line });
      case "audit":
        return listeners.onAudit?.(message.audit);
      case "error":
        return listeners.onError?.(message.message);
    }
  };
  const stop = listen(port, receive, (reason) => listeners.onError?.(reason));

  return {
    openFiles(opened) {
      offer(opened);
      set("project", { type: "open-files", project: ++project, ...infoOf(opened) });
    },
    openText(text) {
      offer();
      set("project", { type: "open-text", text });
    },
    setActiveFile: (path) => set("active-file", { type: "active-file", path }),
    setTheme: (theme) => set("theme", { type: "theme", theme }),
    setUnsaved: (paths) => set("unsaved", { type: "unsaved", paths }),
    filesChanged,
    disconnect() {
      stop();
      offer();
      instance = undefined;
    },
  };
}

/** A backslash separates folders on Windows. */
function isInside(path: string): boolean {
  return path === "" || path.split(/[/\\]/).every((part) => part !== "" && part !== "..");
}
