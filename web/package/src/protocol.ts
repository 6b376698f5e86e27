// The messages between a host and a panel that share no page: an iframe, or an IDE's webview.
import type { Answer, FilesInfo, Request } from "../../glue/relay.js";
import type { AuditEvent } from "../../glue/types.js";
import type { Place, Theme } from "./controls.js";

export const VERSION = 1;

export type HostMessage =
  | { type: "hello" }
  | ({ type: "open-files"; project: number } & FilesInfo)
  | { type: "open-text"; text: string }
  | { type: "active-file"; path: string | null }
  | { type: "theme"; theme: Theme }
  | { type: "changed"; paths: string[] }
  | { type: "unsaved"; paths: string[] }
  | { type: "answers"; id: number; answers: Answer[] };

export type PanelMessage =
  | { type: "ready"; instance: string }
  | { type: "requests"; id: number; project: number; requests: Request[] }
  | ({ type: "open" } & Place)
  | { type: "audit"; audit: AuditEvent }
  | { type: "error"; message: string };

/** Carries messages to one peer, and only that peer's messages back. */
export interface Port {
  send(message: unknown): void;
  /** Returns the way to stop. */
  listen(receive: (message: unknown) => void): () => void;
}

/** A port to one window, for as long as that window shows `origin`. */
export function windowPort(peer: () => Window | null, origin: string): Port {
  if (!URL.canParse(origin) || new URL(origin).origin !== origin) {
    throw new TypeError(`inforce needs one exact origin, such as https://example.com, not "${origin}"`);
  }
  return {
    send: (message) => peer()?.postMessage(message, origin),
    listen(receive) {
      const filter = (event: MessageEvent) => {
        if (event.origin === origin && event.source === peer()) receive(event.data);
      };
      addEventListener("message", filter);
      return () => removeEventListener("message", filter);
    },
  };
}

export function send<Message extends HostMessage | PanelMessage>(port: Port, message: Message): void {
  port.send({ protocol: "inforce", version: VERSION, ...message });
}

/** Hears this protocol's messages. Those of another version go to `refuse`, with the reason. */
export function listen<Message>(
  port: Port,
  receive: (message: Message) => void,
  refuse: (reason: string) => void,
): () => void {
  return port.listen((data) => {
    const { protocol, version } = Object(data);
    if (protocol !== "inforce") return;
    if (version === VERSION) receive(data as Message);
    else refuse(`inforce speaks version ${VERSION} of its protocol here, and was sent version ${version}`);
  });
}
