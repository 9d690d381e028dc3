// The real binary. It sees only the devices that a test gives it, never this computer's own.

import { existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromePath } from "./browser.ts";
import { binary, temporaryFolder } from "./paths.ts";
import { type Environment, type Started, start, until } from "./process.ts";

/** What the product and the wrapper script of Debian's Chromium run. Not `adb`, `axe` or `xcrun`. */
const HARMLESS_PROGRAMS =
  "awk basename cat cut dirname env expr ffmpeg ffprobe getconf grep id ls mkdir node npm readlink sed sh sleep stat tail tr uname";

let harmlessFolder: string | undefined;

function harmlessPath(): string {
  if (harmlessFolder === undefined) {
    harmlessFolder = temporaryFolder();
    const folders = (process.env.PATH ?? "").split(delimiter);
    for (const name of HARMLESS_PROGRAMS.split(" ")) {
      const program = folders.map((folder) => join(folder, name)).find(existsSync);
      if (program) symlinkSync(program, join(harmlessFolder, name));
    }
  }
  return harmlessFolder;
}

/** A fresh home folder and a bare environment. A `PATH` in `extra` comes before the bare one. */
export function productEnvironment(extra: Environment = {}): Environment {
  return {
    AGENT_SIM_PATH_ONLY: "1",
    CHROME_PATH: chromePath(),
    HOME: temporaryFolder(),
    ...(process.env.RUST_LOG ? { RUST_LOG: process.env.RUST_LOG } : {}),
    ...extra,
    PATH: [extra.PATH, harmlessPath()].filter(Boolean).join(delimiter),
  };
}

export interface RunOptions {
  env?: Environment;
  cwd?: string;
}

export function startProduct(args: string[], options: RunOptions = {}): Started {
  const env = productEnvironment(options.env);
  return start(binary, args, { env, cwd: options.cwd ?? env.HOME });
}

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a subcommand to its end. */
export async function cli(args: string[], options: RunOptions = {}): Promise<Finished> {
  const run = startProduct(args, options);
  run.child.stdin.end();
  return { status: await run.exited, stdout: run.stdout(), stderr: run.stderr() };
}

export interface ServerOptions extends RunOptions {
  device?: string;
  project?: string;
  port?: number;
  args?: string[];
}

export interface Reply<Data = unknown> {
  /** Every text block, joined by line breaks. */
  text: string;
  data: Data;
}

export interface Server extends Started {
  /** With no slash at the end. */
  url: string;
  socketUrl: string;
  /** Calls an action over HTTP, such as `tap`. Throws if it fails. */
  act<Data = unknown>(name: string, input?: object): Promise<Reply<Data>>;
  /** Runs a subcommand against this server. */
  cli(...args: string[]): Promise<Finished>;
}

export async function startServer(options: ServerOptions = {}): Promise<Server> {
  const args = ["serve", "--json", "--no-open", "--port", String(options.port ?? 0)];
  if (options.device) args.push("--device", options.device);
  if (options.project) args.push("--project", options.project);
  const server = startProduct([...args, ...(options.args ?? [])], options);
  const announcement = await until("the server", () => {
    if (server.child.exitCode !== null) throw new Error(`The server exited:\n${server.stderr()}`);
    return server.stdout().endsWith("\n") ? server.stdout() : undefined;
  });
  const { url } = JSON.parse(announcement) as { url: string };
  return {
    ...server,
    url,
    socketUrl: url.replace(/^http/, "ws"),
    act: (name, input = {}) => act(url, name, input),
    cli: (...words) => cli(words, { env: { SIM_PREVIEW_URL: url } }),
  };
}

async function act<Data>(url: string, name: string, input: object): Promise<Reply<Data>> {
  const response = await fetch(`${url}/api/actions/${name}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(input),
  });
  if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
  const { content, data } = (await response.json()) as { content: { text?: string }[]; data: Data };
  return { text: content.flatMap((block) => block.text ?? []).join("\n"), data };
}
