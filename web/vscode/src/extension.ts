import { commands, type ExtensionContext, Uri, type Webview, window, workspace } from "vscode";
import type { Port } from "../../package/src/protocol.js";
import { type FilesOf, Follower } from "./follower.js";
import { Report } from "./report.js";

const VIEW = "inforce.panel";

export function start(context: ExtensionContext, filesOf: FilesOf): void {
  const report = new Report();
  let follower: Follower | undefined;
  const show = () =>
    commands.executeCommand(workspace.workspaceFolders?.length ? `${VIEW}.focus` : "inforce.empty.focus");

  context.subscriptions.push(
    report,
    commands.registerCommand("inforce.show", show),
    commands.registerCommand("inforce.checkAgain", () => (follower ? follower.checkAgain() : show())),
    window.registerWebviewViewProvider(
      VIEW,
      {
        resolveWebviewView(view) {
          const current = new Follower(portTo(view.webview), filesOf, report);
          follower = current;
          view.onDidDispose(() => {
            current.dispose();
            if (follower === current) follower = undefined;
          });
          load(view.webview, Uri.joinPath(context.extensionUri, "lib"));
        },
      },
      // The audit lives in the panel, and must go on feeding Problems while that is hidden.
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );
}

function portTo(webview: Webview): Port {
  return {
    send: (message) => void webview.postMessage(message),
    listen(receive) {
      const subscription = webview.onDidReceiveMessage(receive);
      return () => subscription.dispose();
    },
  };
}

function load(webview: Webview, lib: Uri): void {
  const own = webview.cspSource;
  const address = (name: string) => webview.asWebviewUri(Uri.joinPath(lib, name));
  webview.options = { enableScripts: true, localResourceRoots: [lib] };
  webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="content-security-policy"
          content="default-src 'none'; script-src ${own} 'wasm-unsafe-eval'; style-src ${own}; connect-src ${own}; worker-src blob:">
        <link rel="stylesheet" href="${address("webview.css")}">
        <script type="module" src="${address("webview.js")}"></script>
      </head>
      <body></body>
    </html>`;
}
