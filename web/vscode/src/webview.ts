// The script of the webview: the panel, with VS Code's messages as its port.
import { InforcePanel } from "../../package/src/panel.js";
import { serve } from "../../package/src/serve.js";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();

serve(document.body.appendChild(new InforcePanel()), {
  send: (message) => vscode.postMessage(message),
  listen(receive) {
    // VS Code relays the extension's messages from a frame of the webview's own origin.
    const filter = (event: MessageEvent) => event.origin === origin && receive(event.data);
    addEventListener("message", filter);
    return () => removeEventListener("message", filter);
  },
});
