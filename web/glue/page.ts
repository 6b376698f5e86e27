// The standalone page: it loads the wasm, and hands the viewer what is dropped, picked or pasted.
import init, { mount } from "#wasm";
import { compile } from "./compile";
import { droppedFolder, filesOf, listedFolder, pickedFolder, readingAhead } from "./files";
import type { Viewer } from "./types";
import { watchedFiles } from "./watch";
import { startWorker } from "./worker";

/** Browsers cannot hold much more in one piece. */
const LARGEST_FILE = 2 ** 30;

/** `script` is this script's address. A page saved as one file has none, and so no worker. */
export async function startPage(script: string): Promise<void> {
  try {
    const address = document.querySelector<HTMLMetaElement>("meta[name=inforce-wasm]")?.content ?? "";
    const module = fetch(address).then(compile);
    const [scanner] = await Promise.all([
      script ? startWorker(new URL(script), module) : undefined,
      module.then((module_or_path) => init({ module_or_path })),
    ]);
    document.body.replaceChildren();
    const viewer = mount(document.body, { scanner, onPick: (what) => inputs.pick(what) });
    const inputs = new Inputs(viewer);
  } catch (error) {
    const message = document.createElement("p");
    message.className = "loading";
    message.role = "alert";
    message.textContent = `inforce could not start (${error}). Reload, or use a current Chrome, Edge or Firefox.`;
    document.body.replaceChildren(message);
  }
}

class Inputs {
  constructor(private viewer: Viewer) {
    const dragging = (is: boolean) => document.body.classList.toggle("is-dragging", is);
    addEventListener("dragover", (event) => {
      event.preventDefault();
      dragging(true);
    });
    addEventListener("dragleave", (event) => dragging(event.relatedTarget !== null));
    addEventListener("drop", (event) => {
      event.preventDefault();
      dragging(false);
      if (event.dataTransfer) this.take(event.dataTransfer);
    });
    addEventListener("paste", (event) => {
      if (event.clipboardData && !(event.composedPath()[0] instanceof HTMLInputElement)) {
        this.take(event.clipboardData);
      }
    });
  }

  async pick(what: "folder" | "file"): Promise<void> {
    if (what === "folder" && window.showDirectoryPicker) {
      try {
        return this.viewer.openFiles(watchedFiles(pickedFolder(await window.showDirectoryPicker())));
      } catch (error) {
        if ((error as Error).name === "AbortError") return;
      }
    }
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.webkitdirectory = what === "folder";
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      if (what === "file") return files[0] && this.openFile(files[0]);
      // These files are frozen as they were when picked, so there is nothing to watch.
      this.viewer.openFiles(filesOf(listedFolder(files)));
    };
    input.click();
  }

  /** A transfer can be read only during its event. */
  private async take(transfer: DataTransfer): Promise<void> {
    const [item, ...others] = [...transfer.items].filter(({ kind }) => kind === "file");
    const [entry, file, text] = [item?.webkitGetAsEntry(), item?.getAsFile(), transfer.getData("text/plain")];
    if (others.length > 0) {
      this.viewer.showError("that is several things: drop the one folder that holds them");
    } else if (entry?.isDirectory) {
      const folder = droppedFolder(entry as FileSystemDirectoryEntry, item?.getAsFileSystemHandle?.());
      this.viewer.openFiles(readingAhead(watchedFiles(folder)));
    } else if (file) {
      await this.openFile(file);
    } else if (text.trim()) {
      this.viewer.openText(text);
    }
  }

  private async openFile(file: File): Promise<void> {
    if (file.size > LARGEST_FILE)
      return this.viewer.showError("this file is larger than 1 GiB: drop the folder");
    const content = await file.arrayBuffer().catch(() => null);
    if (content) this.viewer.openBytes(file.name, new Uint8Array(content));
    else this.viewer.showError("this file cannot be read");
  }
}
