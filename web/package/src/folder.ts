import { constants, type Dirent } from "node:fs";
import { open, readdir, readlink, realpath } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import type { ByteRange, Files, Listed } from "../../glue/types.js";

// A pipe must not block, and a file that became a link must not be followed. Windows has neither flag.
const READ_ONLY = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0) | (constants.O_NOFOLLOW ?? 0);

/** A project on disk. `root` is its top, which for a git repository holds `.git`. */
export function folder(root: string): Files {
  const top = resolve(root);
  // The audit resolves the project's links itself, but asks for git's own files without looking.
  const locate = async (path: string) => {
    const file = join(top, path);
    if (path.split("/")[0] !== ".git") return file;
    const [real, realTop] = await Promise.all([realpath(file), realpath(top)]);
    if (!real.startsWith(join(realTop, sep))) throw new Error(`${path} leads out of the project`);
    return real;
  };
  return {
    name: basename(top),
    list: async (path) => (await readdir(await locate(path), { withFileTypes: true })).map(listed),
    read: async (path, range) => read(await locate(path), range),
    link: async (path) => (await readlink(await locate(path))).replaceAll(sep, "/"),
  };
}

function listed(entry: Dirent): Listed {
  const { name } = entry;
  if (entry.isSymbolicLink()) return { name, kind: "link" };
  return { name, kind: entry.isDirectory() ? "folder" : entry.isFile() ? "file" : "special" };
}

async function read(path: string, range: ByteRange = { offset: 0, length: Infinity }): Promise<Uint8Array> {
  const file = await open(path, READ_ONLY);
  try {
    const status = await file.stat();
    if (!status.isFile()) throw new Error("not a regular file");
    const bytes = new Uint8Array(Math.max(0, Math.min(range.length, status.size - range.offset)));
    const { bytesRead } = await file.read(bytes, 0, bytes.length, range.offset);
    return bytes.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
