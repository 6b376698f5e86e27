// The command line's JSON, as types. Paths are from the project's root. Later versions may add keys.

export type When = "launch" | "touch" | "request";
export type Sends = "body" | "listing";
export type Unit = "bytes" | "characters";
export type Kind =
  | "skill"
  | "subagent"
  | "command"
  | "rule"
  | "instructions"
  | "module"
  | "memory"
  | "settings"
  | "import"
  | "library"
  | "unsupported";

/** A cause, with the paths and numbers that belong to its kind. */
export interface Cause {
  kind: string;
  [detail: string]: unknown;
}

export interface Entry {
  /** As the agent names it. */
  path: string;
  /** With links resolved; null outside the root. */
  real_path: string | null;
  kind: Kind;
  when: When;
  sends: Sends;
  cut: boolean;
  cut_at: { line: number | null; kept_bytes: number; lost_bytes: number; cap: number; unit: Unit } | null;
  /** The same number on neighbours among which the agent defines no order. */
  unordered_group: number | null;
  tokens: number;
  why: Cause;
  explanation: string;
  /** The agent's subsystem that puts it into the prompt. */
  injector: string;
  /** How many imports deep it is. */
  depth: number;
  /** Absent from a clean clone. */
  local: boolean;
}

export interface Chain {
  agent: string;
  cwd: string;
  file: string | null;
  /** In load order; twice if sent twice. */
  entries: Entry[];
  skipped: { path: string; real_path: string | null; reasons: Cause[]; explanation: string }[];
  settings: string[];
  meters: { label: string; used: number; limit: number; unit: Unit; effect: string; path: string }[];
  notices: { path: string; effect: string; fix: string }[];
  unknowns: Cause[];
  tokens: Record<When, number>;
  verdict: {
    state: "ready" | "snapshot" | "provisional" | "stale" | "revised" | "unread";
    explanation: string;
  };
}

export interface Source {
  path: string;
  /** For a link: the file behind it. */
  real_path?: string;
  kind: Kind;
  sha256: string;
  size: number;
  tokens: number;
  local?: boolean;
  /** The ids of the findings that name it. */
  conflicts?: string[];
  agents?: Record<string, { scope: string; priority?: number; when?: When; why: string; injector?: string }>;
}

export interface Finding {
  id: string;
  severity: "error" | "warning" | "note";
  agents?: string[];
  cwd?: string;
  locations: { path: string; line: number }[];
  numbers?: Record<string, number>;
}

/** An audit without any instruction text. `inforce schema` prints its full JSON Schema. */
export interface Summary {
  format: "inforce.summary";
  version: number;
  digest: string;
  provenance: { name: string; revision: string | null; dirty: boolean; paths: number; notes?: string[] };
  local: boolean;
  adapters: Record<string, { revision: number }>;
  counts: Record<string, number>;
  limits: Record<string, number>;
  scopes: string[];
  sources: Source[];
  links: { path: string; target: { inside: string } | { broken: string }; local?: boolean }[];
  omissions: { path: string; cause: string }[];
  findings: Finding[];
}

export interface Change {
  kind: "gained" | "lost" | "changed" | "reordered" | "newly_cut" | "cut_moved" | "no_longer_cut";
  path: string;
  when: When;
  sends: Sends;
  /** The change in tokens. */
  tokens: number;
  /** For a cut, its line. */
  line: number | null;
}

export interface ChainDiff {
  agent: string;
  scope: string;
  launch_tokens_before: number;
  launch_tokens_after: number;
  changes: Change[];
}

export interface Diff {
  chains: ChainDiff[];
  /** The agents that one side was not scanned for. */
  unknown_agents: string[];
  /** What went unread on either side, and so could not be compared. */
  unread: Summary["omissions"];
}

export interface Verification {
  current: boolean;
  stale: { path: string; cause: string }[];
  /** The agents whose adapter has changed and now gives another chain. */
  revised_agents: string[];
  chains: ChainDiff[];
}
