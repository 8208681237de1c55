// What tools/assemble.js supplies to the scripts here.

interface SiteFile {
  /** Relative to the site's root. */
  path: string;
  size: number;
  /** In base64. */
  sha256: string;
}

declare const ASSETS: Record<string, SiteFile>;
declare const SHELL: { version: string; files: SiteFile[] };

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  Engine: { open(model: Uint8Array): Promise<any> };
};

declare module "plotline-app" {
  export default function start(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
}
