// Strict stand-ins for `axe`, `xcrun`, `idb_companion` and `adb`, with their state in one folder.

import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { standInBinary, temporaryFolder } from "./paths.ts";
import type { Environment } from "./process.ts";

export interface StandIns {
  folder: string;
  /** Give this to the product, so that it finds them. */
  env: Environment;
}

/** Runs `stand-in install FOLDER ...args`. */
export function installStandIns(...args: string[]): StandIns {
  const folder = temporaryFolder();
  execFileSync(standInBinary, ["install", folder, ...args]);
  const programs = join(folder, "bin");
  // Emulators announce themselves in the runtime folder, and a real one must not be found there.
  const env = { PATH: existsSync(programs) ? programs : folder, XDG_RUNTIME_DIR: folder };
  return { folder, env };
}

/** An iPhone on a Mac that lacks these tools. */
export function simulatorWithout(...tools: string[]): StandIns {
  const standIns = installStandIns("iphone");
  for (const tool of tools) rmSync(join(standIns.folder, "bin", tool));
  return standIns;
}

/** Merges `patch` into their state, such as `{ faults: { ignoreInput: true } }`. */
export function patchStandIns({ folder }: StandIns, patch: object): void {
  execFileSync(standInBinary, ["patch", folder, JSON.stringify(patch)]);
}
