// Runs this platform's binary as if it were this process: the same stdio, signals and exit status.
// It prints nothing to stdout, which belongs to MCP.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { binaryPackage, PLATFORMS } from "./platforms";

export function launch(args: string[]): void {
  const binary = findBinary();
  const child = spawn(binary, args, {
    stdio: "inherit",
    // SIGKILL cannot be passed on, so the binary watches for this process to vanish.
    env: { ...process.env, AGENT_SIM_LAUNCHER_PID: String(process.pid) },
  });
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", (error) => fail(`could not run ${binary}: ${error.message}`, REINSTALL));
  child.on("exit", (status, signal) => {
    process.exit(signal ? 128 + constants.signals[signal] : (status ?? 1));
  });
}

const REINSTALL =
  "Install agent-simulator again on this computer, without --omit=optional or --no-optional. " +
  "On Linux it needs glibc; elsewhere, build it with `cargo install`.";

function findBinary(): string {
  const platform = `${process.platform}-${process.arch}`;
  if (!PLATFORMS.includes(platform)) {
    fail(`there is no binary for ${platform}`, `Use one of ${PLATFORMS.join(", ")}.`);
  }
  const name = binaryPackage(platform);
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/agent-simulator`);
  } catch {
    fail(`the package ${name}, which holds the binary, is not installed`, REINSTALL);
  }
}

function fail(cause: string, nextStep: string): never {
  console.error(`agent-simulator: ${cause}\nnext: ${nextStep}`);
  process.exit(1);
}
