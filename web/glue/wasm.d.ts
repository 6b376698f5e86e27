// What wasm-bindgen generates from the web crate. The bundler puts the real module in its place.
declare module "#wasm" {
  type MountOptions = import("./types.js").MountOptions;
  type Viewer = import("./types.js").Viewer;

  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mount(root: Element, options: MountOptions): Viewer;
  export class Scanner {
    static rehearse(): Promise<unknown>;
    run(...job: Parameters<import("./types.js").Scanner["run"]>): Promise<unknown>;
  }
  export function summarize<Result>(project: unknown, options: object): Promise<Result>;
  export function resolve<Result>(project: unknown, queries: object[], options: object): Promise<Result>;
  export function verify<Result>(summary: unknown, project: unknown, mindLocal: boolean): Promise<Result>;
  export function diff<Result>(before: unknown, after: unknown, options: object): Promise<Result>;
}
