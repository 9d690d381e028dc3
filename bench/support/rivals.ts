// Other tools with which agents drive a page, each on its defaults and a phone-sized window.

import { execFile, execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { connectAgent } from "../../e2e/support/agent.ts";
import { browserLaunchOptions } from "../../e2e/support/browser.ts";
import { root, temporaryFolder } from "../../e2e/support/paths.ts";
import { productEnvironment } from "../../e2e/support/product.ts";

export const PLAYWRIGHT_MCP = { name: "@playwright/mcp", version: "0.0.86" };
export const AGENT_BROWSER = { name: "agent-browser", version: "0.41.2" };
const PHONE = { width: 402, height: 874 };

/** A tool that has the example app open. */
export interface Driver {
  /** Presses "+", and gives what the agent then knows of the screen. */
  step(): Promise<string>;
  close(): Promise<unknown>;
}

/** They are large and only this benchmark needs them, so they stay out of the lockfile. */
function installed({ name, version }: { name: string; version: string }): string {
  const prefix = join(root, "target/rivals", `${name.replace(/\W/g, "")}-${version}`);
  const folder = join(prefix, "node_modules", name);
  if (!existsSync(join(prefix, "package-lock.json"))) {
    mkdirSync(prefix, { recursive: true });
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", "--prefix", prefix, ...flags, `${name}@${version}`]);
  }
  return folder;
}

function refOfPlus(snapshot: string): string {
  const ref = /button "\+".*\bref=(\w+)/.exec(snapshot)?.[1];
  if (!ref) throw new Error(`The snapshot has no "+":\n${snapshot}`);
  return ref;
}

export async function playwrightMcp(url: string): Promise<Driver> {
  const cwd = temporaryFolder();
  const launchOptions = { ...browserLaunchOptions(), headless: true, chromiumSandbox: false };
  const browser = { isolated: true, launchOptions, contextOptions: { viewport: PHONE } };
  writeFileSync(join(cwd, "config.json"), JSON.stringify({ browser }));
  const args = [join(installed(PLAYWRIGHT_MCP), "cli.js"), "--config", "config.json"];
  const agent = await connectAgent(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: productEnvironment() }),
  );
  await agent.call("browser_navigate", { url });
  await agent.call("browser_wait_for", { text: "Count: 0" });
  const target = refOfPlus((await agent.call("browser_snapshot")).text);
  return {
    // A click takes its own snapshot and names the file, so no second call is needed.
    async step() {
      const { text } = await agent.call("browser_click", { target });
      const file = /\[Snapshot\]\((.+)\)/.exec(text)?.[1];
      return file ? readFileSync(resolve(cwd, file), "utf8") : text;
    },
    close: () => agent.call("browser_close").finally(agent.close),
  };
}

/** The package's command is a Node script that starts a native executable, which also runs alone. */
export async function agentBrowser(url: string, form: "command" | "native"): Promise<Driver> {
  const folder = join(installed(AGENT_BROWSER), "bin");
  const native = join(folder, `agent-browser-${process.platform}-${process.arch}`);
  chmodSync(native, 0o755);
  const program = form === "native" ? native : join(folder, "agent-browser.js");
  // It splits its arguments at commas too, so it cannot take a list of features.
  const { executablePath, args } = browserLaunchOptions([]);
  const env = productEnvironment({
    AGENT_BROWSER_ARGS: [...args, "--no-sandbox"].join("\n"),
    AGENT_BROWSER_EXECUTABLE_PATH: executablePath,
    // Its daemon is not our child, and must end even if this run is killed.
    AGENT_BROWSER_IDLE_TIMEOUT_MS: "60000",
  });
  const run = async (...words: string[]) =>
    (await promisify(execFile)(program, words, { env, cwd: env.HOME })).stdout;
  await run("open", url);
  await run("set", "viewport", String(PHONE.width), String(PHONE.height));
  await run("wait", "--text", "Count: 0");
  let snapshot = await run("snapshot");
  return {
    async step() {
      await run("click", `@${refOfPlus(snapshot)}`);
      snapshot = await run("snapshot");
      return snapshot;
    },
    close: () => run("close"),
  };
}
