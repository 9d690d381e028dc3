// Where the things under test are, and where a test may write.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const exampleApp = join(root, "examples/expo-demo");
export const binary = resolve(root, process.env.AGENT_SIM_BIN ?? "target/debug/agent-simulator");
export const standInBinary = join(dirname(binary), "examples/stand-in");

let scratch: string | undefined;

/** A new empty folder, removed when this process exits. */
export function temporaryFolder(): string {
  if (scratch === undefined) {
    // Socket paths are limited to about 100 bytes, so the names stay short.
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "sim-")));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
    scratch = folder;
  }
  return mkdtempSync(join(scratch, "t"));
}
