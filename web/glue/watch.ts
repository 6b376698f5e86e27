// Notices changes by looking. FileSystemObserver is only in Chromium, and stayed silent on a drop.
import { type Folder, filesOf } from "./files";
import type { Files, Listed } from "./types";

const SHORTEST_PAUSE_MILLISECONDS = 1500;
/** Pauses grow with the project, so that looking takes at most a tenth of the time. */
const PAUSE_PER_LOOK = 10;

const stampOf = (file: File) => `${file.size} ${file.lastModified}`;
const namesOf = (listed: Listed[]) =>
  listed
    .map(({ name }) => name)
    .sort()
    .join("/");
const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
const isInGit = (path: string) => `${path}/`.startsWith(".git/");

/**
 * While the tab is visible, it looks at the files that were read, the folders above them, and the
 * dot-folders, where agents keep theirs.
 * Coming back to the tab means that anything may have changed.
 */
export function watchedFiles(folder: Folder): Files {
  const stamps = new Map<string, string>();
  const listings = new Map<string, string>();
  let lastUse = performance.now();

  async function* changes(): AsyncGenerator<string> {
    for (const [path, before] of stamps) {
      const now = await folder.file(path).then(stampOf, () => "");
      stamps.set(path, now);
      if (now !== before) yield path;
    }
    const around = [...stamps.keys()].flatMap(foldersAbove);
    const hidden = [...listings.keys()].filter((path) => /(^|\/)\./.test(path));
    for (const path of new Set(["", ...around, ...hidden].filter((path) => !isInGit(path)))) {
      const [before, now] = [listings.get(path), await folder.list(path).then(namesOf, () => "")];
      listings.set(path, now);
      if (before === undefined || before === now) continue;
      const [were, are] = [new Set(before.split("/")), new Set(now.split("/"))];
      for (const name of [...were, ...are]) {
        if (were.has(name) !== are.has(name)) yield path ? `${path}/${name}` : name;
      }
    }
  }

  async function poll(changed: (paths: string[]) => void, stopped: AbortSignal): Promise<void> {
    while (!stopped.aborted) {
      const [start, paths] = [performance.now(), [] as string[]];
      // A scan that is still reading should not have to share the disk.
      const isQuiet = !document.hidden && start - lastUse > SHORTEST_PAUSE_MILLISECONDS / 2;
      if (isQuiet) for await (const path of changes()) paths.push(path);
      if (paths.length > 0 && !stopped.aborted) changed(paths);
      const pause = Math.max(SHORTEST_PAUSE_MILLISECONDS, (performance.now() - start) * PAUSE_PER_LOOK);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  const noting: Folder = {
    ...folder,
    async list(path) {
      const listed = await folder.list(path);
      lastUse = performance.now();
      listings.set(path, namesOf(listed));
      return listed;
    },
    async file(path) {
      const file = await folder.file(path);
      lastUse = performance.now();
      // The index changes with a checkout or a new link. The rest of git's files tell nothing more.
      if (!isInGit(path) || path === ".git/index") stamps.set(path, stampOf(file));
      return file;
    },
  };
  return {
    ...filesOf(noting),
    watch(changed) {
      const stop = new AbortController();
      addEventListener("focus", () => changed([]), { signal: stop.signal });
      poll(changed, stop.signal);
      return () => stop.abort();
    },
  };
}
