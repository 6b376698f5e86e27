// What wasm-bindgen generates from the web crate. The bundler puts the real module in its place.
declare module "inforce-wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mount(root: Element, options: import("./types").MountOptions): import("./types").Viewer;
  export class Scanner {
    static rehearse(): Promise<unknown>;
    run(...job: Parameters<import("./types").Scanner["run"]>): Promise<unknown>;
  }
}
