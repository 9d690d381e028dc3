// The extension as an editor gets it: packed, unpacked elsewhere, and with no `node_modules`.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { compileFunction } from "node:vm";
import { unzipSync } from "fflate";
import type ownManifest from "../package.json";

export interface Installed {
  folder: string;
  files: string[];
  manifest: typeof ownManifest;
}

export interface Extension {
  activate(context: object): void;
}

export function packAndInstall(into: string): Installed {
  const vsix = join(into, "extension.vsix");
  const cwd = new URL("..", import.meta.url);
  execFileSync("npm", ["run", "package", "--", "--out", vsix], { cwd, stdio: "pipe" });
  const entries = unzipSync(readFileSync(vsix));
  for (const [name, bytes] of Object.entries(entries)) {
    mkdirSync(dirname(join(into, name)), { recursive: true });
    writeFileSync(join(into, name), bytes);
  }
  const folder = join(into, "extension");
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { folder, files: Object.keys(entries), manifest };
}

/** Runs its entry with this `vscode` module, in a process that seems to have `env`. */
export function load({ folder, manifest }: Installed, vscode: object, env: object): Extension {
  const builtin = createRequire(import.meta.url);
  const require = (name: string) => {
    if (name === "vscode") return vscode;
    if (isBuiltin(name)) return builtin(name);
    throw new Error(`${name} is not in the package`);
  };
  const module = { exports: {} };
  const code = readFileSync(join(folder, manifest.main), "utf8");
  compileFunction(code, ["module", "require", "process"])(module, require, { env });
  return module.exports as Extension;
}
