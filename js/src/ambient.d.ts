// The one function of Node's that the package uses.
declare module "node:fs/promises" {
  export function readFile(path: string | URL): Promise<Uint8Array>;
}
