// The three ways in which a browser gives a folder.
import type { Files, Listed } from "./types";

export interface Folder extends Pick<Files, "name" | "links" | "partialListings" | "list"> {
  file(path: string): Promise<File>;
}

/** Chromium leaves symlinks out. Other browsers may show them as their targets. */
const links = "userAgentData" in navigator || "chrome" in globalThis ? "hidden" : "unmarked";

export function filesOf({ file: open, ...folder }: Folder): Files {
  return {
    ...folder,
    async read(path, range) {
      const file = await open(path);
      // Chromium blocks the page while it makes a slice.
      const isWhole = !range || (range.offset === 0 && range.length >= file.size);
      const part = isWhole ? file : file.slice(range.offset, range.offset + range.length);
      return new Uint8Array(await part.arrayBuffer());
    },
  };
}

/** What every scan starts with. It would ask for one after the other, each time from the worker. */
const READ_FIRST = [".git/index", ".git/config", ".git/HEAD", ".git/info/exclude"];
const READ_AHEAD_BYTES = 2 ** 25;

/** Each early answer serves once, so a later scan reads afresh. */
export function readingAhead(files: Files): Files {
  const start = (path: string) => files.read(path, { offset: 0, length: READ_AHEAD_BYTES }).catch(() => null);
  const top = [files.list("").catch(() => null)];
  const early = new Map(READ_FIRST.map((path) => [path, start(path)]));
  return {
    ...files,
    list: async (folder) => (!folder && (await top.pop())) || files.list(folder),
    async read(path, range) {
      const started = early.get(path);
      early.delete(path);
      const content = await started;
      return content && content.length < READ_AHEAD_BYTES && !range?.offset
        ? content
        : files.read(path, range);
    },
  };
}

/**
 * A drop. Its entries list folders more than twice as fast as its handle. The handle opens files
 * faster and without blocking the page, but refuses some names and places.
 */
export function droppedFolder(
  root: FileSystemDirectoryEntry,
  handle?: Promise<FileSystemHandle | null>,
): Folder {
  const quick = handle?.then(
    (handle) => handle && pickedFolder(handle as FileSystemDirectoryHandle),
    () => null,
  );
  // Looking a folder up costs as much as listing it. An entry stands for a path, so it never goes stale.
  const seen = new Map<string, FileSystemEntry>([["", root]]);
  return {
    name: root.name,
    links,
    async list(folder) {
      const entry =
        seen.get(folder) ??
        (await new Promise<FileSystemEntry>((found, failed) => root.getDirectory(folder, {}, found, failed)));
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const listed: Listed[] = [];
      for (;;) {
        const batch = await new Promise<FileSystemEntry[]>((read, failed) =>
          reader.readEntries(read, failed),
        );
        if (batch.length === 0) return listed;
        for (const inner of batch) {
          const { name, isDirectory } = inner;
          if (isDirectory) seen.set(folder ? `${folder}/${name}` : name, inner);
          listed.push({ name, kind: isDirectory ? "folder" : "file" });
        }
      }
    },
    async file(path) {
      const file = await (await quick)?.file(path).catch(() => null);
      if (file) return file;
      const entry = await new Promise<FileSystemEntry>((found, failed) =>
        root.getFile(path, {}, found, failed),
      );
      return new Promise((read, failed) => (entry as FileSystemFileEntry).file(read, failed));
    },
  };
}

/** From `showDirectoryPicker`. */
export function pickedFolder(root: FileSystemDirectoryHandle): Folder {
  // A handle stands for a path, so it outlives changes on the disk. A failure does not.
  const folders = new Map([["", Promise.resolve(root)]]);
  const folderAt = (names: string[]): Promise<FileSystemDirectoryHandle> => {
    const path = names.join("/");
    let folder = folders.get(path);
    if (!folder) {
      folder = folderAt(names.slice(0, -1)).then((parent) => parent.getDirectoryHandle(names.at(-1) ?? ""));
      folders.set(path, folder);
      folder.catch(() => folders.delete(path));
    }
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
    async file(path) {
      const names = path.split("/");
      return (await (await folderAt(names.slice(0, -1))).getFileHandle(names.at(-1) ?? "")).getFile();
    },
  };
}

/** The files of an `<input webkitdirectory>`, which may leave some out. */
export function listedFolder(picked: File[]): Folder {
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
    file: async (path) => files.get(path) ?? missing(path),
  };
}
