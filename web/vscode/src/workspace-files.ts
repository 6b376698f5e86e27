import { FileType, Uri, type WorkspaceFolder, workspace } from "vscode";
import type { Files, Listed } from "../../glue/types.js";

/** VS Code reads only whole files, and a git pack can be larger than memory. */
const LARGEST_PACK = 128 << 20;

/** A folder through VS Code's file API, which marks links but cannot say where they lead. */
export function workspaceFiles({ name, uri }: WorkspaceFolder): Files {
  return {
    name,
    links: "marked",
    list: async (path) => (await workspace.fs.readDirectory(Uri.joinPath(uri, path))).map(listed),
    async read(path) {
      const file = Uri.joinPath(uri, path);
      if (path.startsWith(".git/objects/pack/") && (await workspace.fs.stat(file)).size > LARGEST_PACK) {
        throw new Error(`${path} is too large to read whole`);
      }
      return workspace.fs.readFile(file);
    },
  };
}

function listed([name, type]: [string, FileType]): Listed {
  return {
    name,
    kind: type & FileType.SymbolicLink ? "link" : type & FileType.Directory ? "folder" : "file",
  };
}
