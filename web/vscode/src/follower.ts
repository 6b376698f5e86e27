import {
  ColorThemeKind,
  commands,
  type Disposable,
  Range,
  Uri,
  type WorkspaceFolder,
  window,
  workspace,
} from "vscode";
import type { Files } from "../../glue/types.js";
import { connect, type Place, type Port, type RemotePanel } from "../../package/src/remote.js";
import type { Report } from "./report.js";

export type FilesOf = (root: WorkspaceFolder) => Files;

/** A checkout or a build changes many files at once. */
const GATHER_MS = 100;
/** Git writes often, and only these of its files can alter an audit. */
const GIT_NOISE = /^\.git(\/(?!(HEAD|index|info\/exclude)$)|$)/;

/** Keeps a panel on the active editor and its workspace folder, and passes on what the panel says. */
export class Follower implements Disposable {
  #panel: RemotePanel;
  #subscriptions: Disposable[];
  #root?: WorkspaceFolder;
  #changed = new Set<string>();
  #gathering?: ReturnType<typeof setTimeout>;
  #unsaved = "";

  constructor(
    port: Port,
    private filesOf: FilesOf,
    private report: Report,
  ) {
    this.#panel = connect(port, {
      onOpen: (place) => this.#open(place),
      onAudit: (audit) => this.#root && report.show(this.#root, audit),
      onError: (message) => window.showErrorMessage(message),
    });
    const watcher = workspace.createFileSystemWatcher("**/*");
    const changed = (uri: Uri) => this.#noteChange(uri);
    this.#subscriptions = [
      watcher,
      watcher.onDidChange(changed),
      watcher.onDidCreate(changed),
      watcher.onDidDelete(changed),
      // A virtual file system may have no watcher.
      workspace.onDidSaveTextDocument(({ uri }) => changed(uri)),
      workspace.onDidChangeTextDocument(() => this.#markUnsaved()),
      workspace.onDidCloseTextDocument(() => this.#markUnsaved()),
      workspace.onDidChangeWorkspaceFolders(() => this.#followEditor()),
      window.onDidChangeActiveTextEditor(() => this.#followEditor()),
      window.onDidChangeActiveColorTheme(() => this.#followTheme()),
    ];
    this.#followTheme();
    this.#followEditor();
  }

  checkAgain(): void {
    this.#panel.filesChanged([]);
  }

  dispose(): void {
    clearTimeout(this.#gathering);
    for (const subscription of this.#subscriptions) subscription.dispose();
    this.#panel.disconnect();
    this.report.clear();
  }

  #followTheme(): void {
    const { kind } = window.activeColorTheme;
    const isLight = kind === ColorThemeKind.Light || kind === ColorThemeKind.HighContrastLight;
    this.#panel.setTheme(isLight ? "light" : "dark");
  }

  /** An editor outside the workspace, such as the settings, leaves the panel where it was. */
  #followEditor(): void {
    const file = window.activeTextEditor?.document.uri;
    const owner = file && workspace.getWorkspaceFolder(file);
    const folders = workspace.workspaceFolders ?? [];
    const root = owner ?? folders.find((folder) => isSame(folder, this.#root)) ?? folders[0];
    const isNew = !isSame(root, this.#root);
    this.#root = root;
    if (isNew) {
      this.report.clear();
      this.#changed.clear();
      if (root) this.#panel.openFiles(this.filesOf(root));
      this.#markUnsaved();
    }
    if (owner) this.#panel.setActiveFile(this.#pathOf(file) ?? null);
    else if (isNew || window.visibleTextEditors.length === 0) this.#panel.setActiveFile(null);
  }

  #noteChange(uri: Uri): void {
    const path = this.#pathOf(uri);
    if (path === undefined || GIT_NOISE.test(path)) return;
    this.#changed.add(path);
    this.#markUnsaved();
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      if (this.#changed.size > 0) this.#panel.filesChanged([...this.#changed]);
      this.#changed.clear();
    }, GATHER_MS);
  }

  #markUnsaved(): void {
    const paths = workspace.textDocuments.flatMap(({ isDirty, uri }) => (isDirty && this.#pathOf(uri)) || []);
    // This runs at every keystroke.
    if (paths.join("\0") !== this.#unsaved) this.#panel.setUnsaved(paths);
    this.#unsaved = paths.join("\0");
  }

  #open({ path, line }: Place): void {
    if (!this.#root) return;
    const at = Math.max(0, line - 1);
    commands.executeCommand("vscode.open", Uri.joinPath(this.#root.uri, path), {
      selection: new Range(at, 0, at, 0),
    });
  }

  #pathOf({ scheme, authority, path }: Uri): string | undefined {
    const root = this.#root?.uri;
    if (root?.scheme !== scheme || root.authority !== authority) return undefined;
    // VS Code spells a Windows drive letter in either case.
    const spelt = (path: string) => path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase());
    const prefix = spelt(root.path).replace(/\/?$/, "/");
    return spelt(path).startsWith(prefix) ? path.slice(prefix.length) : undefined;
  }
}

function isSame(one?: WorkspaceFolder, other?: WorkspaceFolder): boolean {
  return one?.uri.toString() === other?.uri.toString();
}
