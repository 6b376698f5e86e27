import type { AuditEvent, Files } from "../../glue/types.js";

export type Theme = "light" | "dark" | null;

/** What a host tells a panel, whether that is an element in its page or lives in a frame. */
export interface Controls {
  openFiles(files: Files): void;
  /** A summary, a link, a file-tree manifest or a GigaLoom manifest. */
  openText(jsonOrLink: string): void;
  /** The file in the editor, from the project's root. */
  setActiveFile(path: string | null): void;
  /** With null, the panel follows the system. */
  setTheme(theme: Theme): void;
  /** These were saved, added or removed. With no paths, anything may have changed. */
  filesChanged(paths: string[]): void;
  /** All the files that have edits which are not saved. */
  setUnsaved(paths: string[]): void;
}

export interface Place {
  path: string;
  /** From 1. */
  line: number;
}

/** What a panel in a frame tells its host. */
export interface Listeners {
  onOpen?(place: Place): void;
  onAudit?(audit: AuditEvent): void;
  onError?(message: string): void;
}
