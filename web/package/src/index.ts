import * as wasm from "#wasm";
import type { Files } from "../../glue/types.js";
import type { Chain, Diff, Summary, Verification } from "./results.js";
import { init } from "./wasm.js";

export type { AuditEvent, ByteRange, Files, Listed } from "../../glue/types.js";
export type * from "./results.js";
export { init, type WasmSource } from "./wasm.js";

/** A project in memory: each path's text or link target, or null for a file without text. */
export interface TreeManifest {
  name?: string;
  files: Record<string, string | { link: string } | null>;
  /** Whether the root is a git top level. */
  git?: boolean;
}

/** A string is a link, or the JSON of a summary or manifest. */
export type Project = Files | TreeManifest | Summary | string;

/** What decides a chain but is in none of the project's files. */
export interface Assumptions {
  external_includes?: boolean;
  ignore_case?: boolean;
  data_folder?: string;
  locale?: string;
}

export interface Options {
  /** Include ignored and personal files. On by default for `resolve` only. */
  local?: boolean;
  assume?: Assumptions;
}

export interface ResolveOptions extends Options {
  /** As git checks the project out on Windows: links flattened to text, and CRLF. */
  windows?: boolean;
}

export interface Query {
  /** An id from `inforce agents`, such as `claude` or `codex`. */
  agent: string;
  /** The start folder. By default, the root. */
  cwd?: string;
  /** The file that the agent reads. */
  file?: string;
  /** Asks for a subagent's own context, by its name or its file. */
  subagent?: string;
}

const QUERY_KEYS = ["agent", "cwd", "file", "subagent"];

/** The same as `inforce scan`. */
export async function summarize(project: Project, options: Options = {}): Promise<Summary> {
  await init();
  return wasm.summarize(await input(project), { local: false, ...stated(options) });
}

/** What an agent loads, in order, and what it skips. Several queries share one scan. */
export function resolve(project: Project, query: Query, options?: ResolveOptions): Promise<Chain>;
export function resolve(project: Project, queries: Query[], options?: ResolveOptions): Promise<Chain[]>;
export async function resolve(project: Project, query: Query | Query[], options: ResolveOptions = {}) {
  await init();
  const chains = await wasm.resolve<Chain[]>(
    await input(project),
    [query].flat().map(checked),
    stated(options),
  );
  return Array.isArray(query) ? chains : chains[0];
}

/** Whether a summary is still current. With `local: false`, local files that it leaves out pass. */
export async function verify(
  summary: Summary | string,
  project: Files | TreeManifest,
  options: { local?: boolean } = {},
): Promise<Verification> {
  await init();
  return wasm.verify(await input(summary), await input(project), options.local ?? true);
}

/** Who gains or loses what. */
export async function diff(
  before: Project,
  after: Project,
  options: Options & { agents?: string[] } = {},
): Promise<Diff> {
  await init();
  return wasm.diff(await input(before), await input(after), { local: false, ...stated(options) });
}

async function input(project: Project): Promise<Files | string> {
  if (typeof project === "string") return project;
  if (typeof project !== "object" || project === null) {
    throw new TypeError("a project is an object with `list` and `read`, a manifest, a summary or a link");
  }
  if (!("list" in project)) return JSON.stringify(project);
  // Elsewhere a rejection is an omission. Here it is the end, and its own error says why.
  await project.list("");
  return project;
}

/** With paths as Windows writes them made plain. */
function checked(query: Query): object {
  const entries = Object.entries(stated(query)).map(([key, value]) => {
    if (!QUERY_KEYS.includes(key))
      throw new TypeError(`a query has no key \`${key}\`, only ${QUERY_KEYS.join(", ")}`);
    return [key, typeof value === "string" ? value.replaceAll("\\", "/") : value];
  });
  return Object.fromEntries(entries);
}

/** Without the keys that are `undefined`, which must not override a default. */
function stated(options: object): object {
  return JSON.parse(JSON.stringify(options ?? {}));
}
