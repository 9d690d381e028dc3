// What one process has used so far, without its children.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

function ps(pid: number, column: string): string {
  return execFileSync("ps", ["-o", `${column}=`, "-p", String(pid)], { encoding: "utf8" }).trim();
}

export function residentMiB(pid: number): number {
  return Number(ps(pid, "rss")) / 1024;
}

export function cpuSeconds(pid: number): number {
  const stat = `/proc/${pid}/stat`;
  if (!existsSync(stat)) {
    const parts = ps(pid, "time").split(":");
    return parts.reduce((total, part) => total * 60 + Number(part), 0);
  }
  // Linux's `ps` rounds to whole seconds; these two fields count hundredths.
  const fields = readFileSync(stat, "utf8")
    .replace(/^.*\) /, "")
    .split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** The most that it has held. Where the system keeps no such figure, what it holds now. */
export function peakMiB(pid: number): number {
  if (process.platform !== "linux") return residentMiB(pid);
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  // A process that has exited, and is not yet reaped, has no such line.
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
}
