// Finds the project's server, or starts one. Only a server started here is ever stopped here.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type * as vscode from "vscode";
import { isWithin, projectFolder, realPath, requireProgram, setting } from "./workspace.ts";

const DEADLINE_MS = 30_000;
const KEPT_CHARACTERS = 600;

/** What `serve --json` and `status --json` print. */
interface Announcement {
  signInUrl: string;
  project: string | null;
}

export class ServerLink implements vscode.Disposable {
  #own: ChildProcess | undefined;
  #connecting: Promise<string> | undefined;

  constructor(private readonly log: vscode.OutputChannel) {}

  /** The link that opens the studio, with its token if it has one. */
  connect(): Promise<string> {
    this.#connecting ??= this.#findOrStart().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  /** Whether there was a server of ours to stop. */
  async stop(): Promise<boolean> {
    const own = this.#own;
    if (!own?.kill()) return false;
    await once(own, "close");
    return true;
  }

  dispose(): void {
    this.#own?.kill();
  }

  async #findOrStart(): Promise<string> {
    const program = requireProgram();
    const folder = projectFolder();
    const running = await status(program, folder);
    if (running && serves(running, folder)) return running.signInUrl;
    await this.stop();
    return (await this.#start(program, folder)).signInUrl;
  }

  #start(program: string, cwd: string | undefined): Promise<Announcement> {
    const words = ["serve", "--json", "--no-open", ...setting("serverArguments")];
    const server = spawn(program, words, { cwd, env: process.env });
    this.#own = server;
    let stderrTail = "";
    server.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderrTail = (stderrTail + text).slice(-KEPT_CHARACTERS);
      this.log.append(text);
    });
    const patience = setTimeout(() => server.kill(), DEADLINE_MS);
    const firstLine = new Promise<string>((resolve, reject) => {
      const fail = (cause: string) => reject(new Error(`agent-simulator did not start: ${cause}`));
      createInterface(server.stdout).once("line", resolve);
      server.on("error", (error) => fail(error.message));
      server.once("close", () => fail(stderrTail.trim() || "it stopped without a word"));
    });
    return firstLine.finally(() => clearTimeout(patience)).then((line) => JSON.parse(line));
  }
}

async function status(program: string, cwd?: string): Promise<Announcement | undefined> {
  const options = { cwd, env: process.env, timeout: DEADLINE_MS };
  try {
    return JSON.parse((await promisify(execFile)(program, ["status", "--json"], options)).stdout);
  } catch {
    // No server runs. If the program itself is at fault, starting one will say so.
    return undefined;
  }
}

/** Another project's server would show another app. */
function serves({ project }: Announcement, folder: string | undefined): boolean {
  if (!project || !folder) return true;
  return isWithin(project, realPath(folder)) || isWithin(realPath(folder), project);
}
