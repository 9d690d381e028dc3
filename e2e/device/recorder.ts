// Keeps the raw output of every call to a device's tools, by standing before them on `PATH`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { root, temporaryFolder } from "../support/paths.ts";

const TOOLS = ["adb", "axe", "emulator", "idb_companion", "xcrun"];
/** A call that was still running when it was ended has no exit code. */
const PARTS = ["argv.txt", "stdout.txt", "stderr.txt", "exit-code.txt"];
/** Room for a screenshot. Only video is longer. */
const KEPT_BYTES = 4 * 1024 * 1024;

export interface Call {
  /** Within the folder that it was saved to. */
  folder: string;
  command: string;
  exitCode: string;
  times: number;
}

export interface Recorder {
  /** A `PATH` on which the tools are recorded. */
  path: string;
  /** Saves each different call once, oldest first. */
  save(folder: string): Call[];
}

/** Where the product would find it. */
function locate(tool: string): string | undefined {
  const { PATH = "", ANDROID_HOME, ANDROID_SDK_ROOT, AGENT_SIM_PATH_ONLY } = process.env;
  const usualSdks = ["Library/Android/sdk", "Android/Sdk"].map((sdk) => join(homedir(), sdk));
  const inSdks = [ANDROID_HOME, ANDROID_SDK_ROOT, ...usualSdks].flatMap((sdk) =>
    sdk ? [join(sdk, "platform-tools"), join(sdk, "emulator")] : [],
  );
  const usual = AGENT_SIM_PATH_ONLY ? [] : ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];
  return [...PATH.split(delimiter), ...inSdks, ...usual]
    .map((folder) => join(folder, tool))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

export function startRecorder(): Recorder {
  const [shims, raw] = [temporaryFolder(), temporaryFolder()];
  for (const tool of TOOLS) {
    const program = locate(tool);
    if (!program) continue;
    // Started by a recorded call, adb's server could keep that call's pipes open for ever.
    if (tool === "adb") execFileSync(program, ["start-server"], { stdio: "ignore" });
    const words = [join(root, "e2e/device/record-call"), raw, program].map(quoted).join(" ");
    writeFileSync(join(shims, tool), `#!/bin/sh\nexec ${words} "$@"\n`, { mode: 0o755 });
  }
  return { path: [shims, process.env.PATH].join(delimiter), save: (folder) => save(raw, folder) };
}

function save(raw: string, destination: string): Call[] {
  const began = (call: string) => statSync(join(call, "argv.txt")).mtimeMs;
  const recorded = readdirSync(raw)
    .map((name) => join(raw, name))
    .filter((call) => existsSync(join(call, "argv.txt")))
    .sort((a, b) => began(a) - began(b));
  const calls = new Map<string, Call>();
  for (const source of recorded) {
    const names = PARTS.filter((name) => existsSync(join(source, name)));
    const parts = new Map(
      names.map((name) => [name, readFileSync(join(source, name)).subarray(0, KEPT_BYTES)]),
    );
    const hash = createHash("sha256");
    for (const [name, bytes] of parts) hash.update(name).update(bytes);
    const key = hash.digest("hex");
    const known = calls.get(key);
    if (known) {
      known.times += 1;
      continue;
    }
    const words = `${parts.get("argv.txt")}`.trimEnd().split("\n");
    const folder = `${`${calls.size + 1}`.padStart(4, "0")}-${words[0]}`;
    const exitCode = parts.get("exit-code.txt")?.toString().trim() ?? "ended";
    calls.set(key, { folder, command: words.join(" "), exitCode, times: 1 });
    mkdirSync(join(destination, folder), { recursive: true });
    for (const [name, bytes] of parts) writeFileSync(join(destination, folder, name), bytes);
  }
  return [...calls.values()];
}
