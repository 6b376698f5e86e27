import style from "#style";
import { mount } from "#wasm";
import type { AuditEvent, Files, Viewer } from "../../glue/types.js";
import { startWorker, type WorkerScanner } from "../../glue/worker.js";
import type { Controls, Place, Theme } from "./controls.js";
import { load } from "./wasm.js";

export type { Controls, Place, Theme } from "./controls.js";
export { init } from "./wasm.js";

// A page's rules can reach the element itself, so inheritance is cut one level further in.
const BOUNDARY = `
  :host { display: block; height: 100%; contain: content; }
  :host([hidden]) { display: none; }
  .boundary { all: initial; display: block; height: 100%; visibility: inherit; }`;

interface PanelEvents {
  "inforce-open": CustomEvent<Place>;
  "inforce-audit": CustomEvent<AuditEvent>;
  "inforce-error": CustomEvent<string>;
}

/** The viewer as an element. It may be told things before its wasm has loaded. */
export class InforcePanel extends HTMLElement implements Controls {
  static observedAttributes = ["active-file", "theme"];

  #root = Object.assign(document.createElement("div"), { className: "boundary" });
  #viewer?: Viewer;
  #scanner?: WorkerScanner;
  #isStarting = false;
  #project?: Files | string;
  #unsaved: string[] = [];

  constructor() {
    super();
    // A constructed sheet needs no `unsafe-inline`.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(BOUNDARY + style);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root);
  }

  openFiles(files: Files): void {
    if (!files?.list || !files.read) throw new TypeError("openFiles takes an object with `list` and `read`");
    this.#project = files;
    this.#viewer?.openFiles(files);
  }

  openText(jsonOrLink: string): void {
    this.#project = jsonOrLink;
    this.#viewer?.openText(jsonOrLink);
  }

  setActiveFile(path: string | null): void {
    this.#reflect("active-file", path);
  }

  setTheme(theme: Theme): void {
    this.#reflect("theme", theme);
  }

  filesChanged(paths: string[]): void {
    this.#viewer?.filesChanged(paths);
  }

  setUnsaved(paths: string[]): void {
    this.#unsaved = paths;
    this.#viewer?.setUnsaved(paths);
  }

  async connectedCallback(): Promise<void> {
    if (this.#viewer || this.#isStarting) return;
    this.#isStarting = true;
    try {
      const module = load();
      // Bundlers know this form of URL, and copy the file.
      [this.#scanner] = await Promise.all([
        startWorker(new URL("./worker.js", import.meta.url), module),
        module,
      ]);
    } catch (error) {
      this.#root.textContent = `inforce could not load its WebAssembly: ${error}`;
      this.#emit("inforce-error", this.#root.textContent);
      return;
    } finally {
      this.#isStarting = false;
    }
    if (this.isConnected) this.#start();
    else this.#stop();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then, and keeps its audit.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === "theme") this.#viewer?.setTheme(value === "light" || value === "dark" ? value : null);
    else this.#viewer?.setActiveFile(value);
  }

  #start(): void {
    this.#root.replaceChildren();
    this.#viewer = mount(this.#root, {
      embedded: true,
      scanner: this.#scanner,
      onOpen: (path, line) => this.#emit("inforce-open", { path, line }),
      onAudit: (audit) => this.#emit("inforce-audit", audit),
      onError: (message) => this.#emit("inforce-error", message),
    });
    if (typeof this.#project === "string") this.#viewer.openText(this.#project);
    else if (this.#project) this.#viewer.openFiles(this.#project);
    for (const name of InforcePanel.observedAttributes) {
      if (this.hasAttribute(name)) this.attributeChangedCallback(name, null, this.getAttribute(name));
    }
    this.#viewer.setUnsaved(this.#unsaved);
  }

  #stop(): void {
    this.#viewer?.destroy();
    this.#scanner?.stop();
    [this.#viewer, this.#scanner] = [undefined, undefined];
  }

  #reflect(name: string, value: string | null): void {
    if (!value) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  #emit<Type extends keyof PanelEvents>(type: Type, detail: PanelEvents[Type]["detail"]): void {
    // Later, so that a listener may call the panel while the viewer is still rendering.
    queueMicrotask(() => this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true })));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "inforce-panel": InforcePanel;
  }
  interface HTMLElementEventMap extends PanelEvents {}
}

if (!customElements.get("inforce-panel")) customElements.define("inforce-panel", InforcePanel);
