// The entry point where the extension host has a disk. Unlike VS Code's file API, that can read a
// link's target and a part of a file.
import type { ExtensionContext } from "vscode";
import { folder } from "../../package/src/folder.js";
import { start } from "./extension.js";
import { workspaceFiles } from "./workspace-files.js";

export function activate(context: ExtensionContext): void {
  start(context, (root) => (root.uri.scheme === "file" ? folder(root.uri.fsPath) : workspaceFiles(root)));
}
