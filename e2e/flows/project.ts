// A folder of flows for one test.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "../support/paths.ts";

export function projectOf(
  files: Record<string, string | Buffer>,
  folder = temporaryFolder(),
): string {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** The `data` of a run that passed. */
export interface Ran {
  steps: {
    title: string;
    status: string;
    durationMs: number;
    notes: string[];
    code: string | null;
    error: string | null;
  }[];
}
