// The three ways in which a browser gives a folder, each as `Files`.
import type { ByteRange, Files, Listed } from "./types";

/** Chromium leaves symlinks out. Other browsers may show them as their targets. */
const links = "userAgentData" in navigator || "chrome" in globalThis ? "hidden" : "unmarked";

async function bytesOf(file: File, range?: ByteRange): Promise<Uint8Array> {
  const part = range ? file.slice(range.offset, range.offset + range.length) : file;
  return new Uint8Array(await part.arrayBuffer());
}

/** A dropped folder. */
export function entryFiles(root: FileSystemDirectoryEntry): Files {
  return {
    name: root.name,
    links,
    async list(folder) {
      const entry = folder
        ? await new Promise<FileSystemEntry>((found, failed) => root.getDirectory(folder, {}, found, failed))
        : root;
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const listed: Listed[] = [];
      for (;;) {
        const batch = await new Promise<FileSystemEntry[]>((read, failed) =>
          reader.readEntries(read, failed),
        );
        if (batch.length === 0) return listed;
        for (const { name, isDirectory } of batch)
          listed.push({ name, kind: isDirectory ? "folder" : "file" });
      }
    },
    async read(path, range) {
      const entry = await new Promise<FileSystemEntry>((found, failed) =>
        root.getFile(path, {}, found, failed),
      );
      return bytesOf(
        await new Promise((read, failed) => (entry as FileSystemFileEntry).file(read, failed)),
        range,
      );
    },
  };
}

/** A folder from `showDirectoryPicker`. */
export function handleFiles(root: FileSystemDirectoryHandle): Files {
  const folderAt = async (names: string[]) => {
    let folder = root;
    for (const name of names) folder = await folder.getDirectoryHandle(name);
    return folder;
  };
  return {
    name: root.name,
    links,
    async list(folder) {
      const listed: Listed[] = [];
      for await (const { name, kind } of (await folderAt(folder ? folder.split("/") : [])).values()) {
        listed.push({ name, kind: kind === "directory" ? "folder" : "file" });
      }
      return listed;
    },
    async read(path, range) {
      const names = path.split("/");
      const handle = await (await folderAt(names.slice(0, -1))).getFileHandle(names.at(-1) ?? "");
      return bytesOf(await handle.getFile(), range);
    },
  };
}

/** The files of an `<input webkitdirectory>`, which may leave some out. */
export function listedFiles(picked: File[]): Files {
  const files = new Map<string, File>();
  const folders = new Map<string, Map<string, Listed["kind"]>>([["", new Map()]]);
  for (const file of picked) {
    const names = file.webkitRelativePath.split("/").slice(1);
    files.set(names.join("/"), file);
    names.forEach((name, depth) => {
      const folder = names.slice(0, depth).join("/");
      const listing = folders.get(folder) ?? new Map();
      folders.set(folder, listing.set(name, depth + 1 < names.length ? "folder" : "file"));
    });
  }
  const missing = (path: string) => Promise.reject(new Error(`${path} was not picked`));
  return {
    name: picked[0]?.webkitRelativePath.split("/")[0],
    links: "unmarked",
    partialListings: true,
    async list(folder) {
      const listing = folders.get(folder);
      return listing ? Array.from(listing, ([name, kind]) => ({ name, kind })) : missing(folder);
    },
    async read(path, range) {
      const file = files.get(path);
      return file ? bytesOf(file, range) : missing(path);
    },
  };
}
