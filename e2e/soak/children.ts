// The server's own child programs: finding, killing and hanging them, and counting what it holds.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { descendants, type LiveProcess, survivors, until } from "../support/process.ts";

export class Children {
  readonly #seen = new Map<number, LiveProcess>();

  constructor(private readonly server: number) {}

  /** Those alive now. Each is remembered for `orphans`. */
  list(): LiveProcess[] {
    const alive = descendants(this.server);
    for (const child of alive) this.#seen.set(child.pid, child);
    return alive;
  }

  /** Those that were once the server's, and run on outside its tree. */
  orphans(): string[] {
    const own = new Set(this.list().map(({ pid }) => pid));
    const left = survivors([...this.#seen.values()]).filter(({ pid }) => !own.has(pid));
    // A long run uses process ids again.
    const isSame = ({ pid, command }: LiveProcess) => this.#seen.get(pid)?.command === command;
    return left.filter(isSame).map(({ command }) => command);
  }

  async kill(pattern: RegExp): Promise<void> {
    await this.#signal(pattern, "SIGKILL");
  }

  /** Stops it until the server has replaced it, or for `limitMs`. */
  async hang(pattern: RegExp, limitMs: number): Promise<void> {
    const child = await this.#signal(pattern, "SIGSTOP");
    const isAlive = () => this.list().some(({ pid }) => pid === child.pid);
    for (const begun = Date.now(); Date.now() - begun < limitMs && isAlive(); ) await sleep(500);
    if (isAlive()) signal(child, "SIGCONT");
  }

  descriptors(): number {
    const folder = `/proc/${this.server}/fd`;
    if (existsSync(folder)) return readdirSync(folder).length;
    const listing = execFileSync("lsof", ["-p", `${this.server}`, "-F", "f"], { encoding: "utf8" });
    return listing.split("\n").filter((line) => /^f\d/.test(line)).length;
  }

  #signal(pattern: RegExp, name: NodeJS.Signals): Promise<LiveProcess> {
    return until(`a child like ${pattern}`, async () => {
      const child = this.list().find(({ command }) => pattern.test(command));
      return child && signal(child, name) ? child : sleep(250, undefined);
    });
  }
}

/** False if it has just ended by itself. */
function signal({ pid }: LiveProcess, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
