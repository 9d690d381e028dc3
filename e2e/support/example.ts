// A copy of the example app with its packages, for whoever needs to change it.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { exampleApp } from "./paths.ts";

export function copyExample(app: string): void {
  const isOwn = (path: string) => !["node_modules", ".expo"].includes(basename(path));
  cpSync(exampleApp, app, { recursive: true, filter: isOwn });
  // Hard links take a moment where a copy takes many seconds, but need one file system.
  const modules = [join(exampleApp, "node_modules"), app];
  try {
    execFileSync("cp", ["-RPl", ...modules], { stdio: "ignore" });
  } catch {
    rmSync(join(app, "node_modules"), { recursive: true, force: true });
    execFileSync("cp", ["-RP", ...modules]);
  }
}
