// The entry point in a browser's extension host.
import type { ExtensionContext } from "vscode";
import { start } from "./extension.js";
import { workspaceFiles } from "./workspace-files.js";

export function activate(context: ExtensionContext): void {
  start(context, workspaceFiles);
}
