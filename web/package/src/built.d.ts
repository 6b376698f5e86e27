// What scripts/bundle.mjs supplies.

declare module "#wasm" {
  type MountOptions = import("../../glue/types.js").MountOptions;
  type Viewer = import("../../glue/types.js").Viewer;

  export default function instantiate(options: { module_or_path: unknown }): Promise<unknown>;
  export function mount(root: Element, options: MountOptions): Viewer;
  export function summarize<Result>(project: unknown, options: object): Promise<Result>;
  export function resolve<Result>(project: unknown, queries: object[], options: object): Promise<Result>;
  export function verify<Result>(summary: unknown, project: unknown, mindLocal: boolean): Promise<Result>;
  export function diff<Result>(before: unknown, after: unknown, options: object): Promise<Result>;
}

declare module "#style" {
  const text: string;
  export default text;
}
