export interface Listed {
  name: string;
  /** `special` is a pipe, a socket or a device. */
  kind: "file" | "folder" | "link" | "special";
}

export interface ByteRange {
  offset: number;
  length: number;
}

/** A project's files. Paths use `/`, the root is `""`, and a rejection means "cannot". */
export interface Files {
  name?: string;
  list(folder: string): Promise<Listed[]>;
  /** It may ignore the range and give the whole file, at the cost of reading git's packs whole. */
  read(path: string, range?: ByteRange): Promise<Uint8Array | string>;
  /** A symlink's target, as written. Without it, targets come from git. */
  link?(path: string): Promise<string>;
  /**
   * How `list` shows symlinks: as `link`, not at all, or perhaps as their targets.
   * The default is `marked` with a `link` method, and `unmarked` without.
   */
  links?: "marked" | "hidden" | "unmarked";
  /** Listings may lack files that exist. */
  partialListings?: boolean;
  /** Reports changes as `Viewer.filesChanged` takes them, until the function that it returns is called. */
  watch?(changed: (paths: string[]) => void): () => void;
}

export interface AuditEvent {
  agent: string;
  agentName: string;
  launchTokens: number;
  ready: boolean;
  findings: {
    id: string;
    severity: "error" | "warning" | "note";
    message: string;
    fix: string;
    locations: { path: string; line: number }[];
  }[];
}

/** Runs scans, in this thread or another. Jobs and replies are JSON that only the wasm reads. */
export interface Scanner {
  run(job: string, input: Files | Uint8Array | undefined, reply: (json: string) => void): void;
}

export interface MountOptions {
  /** Leaves the URL and history alone, and checks changed files again by itself. */
  embedded?: boolean;
  onOpen?(path: string, line: number): void;
  onAudit?(audit: AuditEvent): void;
  /** Something could not be opened or scanned. */
  onError?(message: string): void;
  /** Shows a picker. Without it, the viewer offers none. */
  onPick?(what: "folder" | "file"): void;
  /** Without one, scans run in the viewer's own thread. */
  scanner?: Scanner;
}

export interface Viewer {
  openFiles(files: Files): void;
  /** A summary, a link, a file-tree manifest or a GigaLoom manifest. */
  openText(jsonOrLink: string): void;
  /** The same as the bytes of a file, or a zip. */
  openBytes(name: string, bytes: Uint8Array): void;
  setActiveFile(path: string | null): void;
  setTheme(theme: "light" | "dark" | null): void;
  /** With no paths, anything may have changed. */
  filesChanged(paths: string[]): void;
  setUnsaved(paths: string[]): void;
  showError(message: string): void;
  destroy(): void;
}
