// Ignite's app, as its own generator makes it. It is kept outside the checkout, between runs.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { launchMetro, type Metro, warm } from "../support/metro.ts";
import { startFeed } from "./feed.ts";

const VERSION = "11.5.0";
const NAME = "Ignited";
export const IGNITE_APP_ID = "com.ignited";

const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const folder = join(cache, "agent-simulator", `ignite-${VERSION}`);
export const igniteFolder = join(folder, NAME);

/** Generates the app if need be, and waits until its web bundle is built. */
export async function startIgnite(port?: number): Promise<Metro> {
  generate();
  const feed = await startFeed(igniteFolder);
  const metro = await launchMetro(igniteFolder, port, { EXPO_PUBLIC_API_URL: feed.url });
  async function stop() {
    feed.stop();
    await metro.stop();
  }
  return { ...(await warm(metro)), stop };
}

function generate(): void {
  const finished = join(folder, "finished");
  if (existsSync(finished)) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "tools/lib"), { recursive: true });
  const quietly = ["--ignore-scripts", "--no-audit", "--no-fund"];
  // The generator's own `sharp` needs an install script and a download; this one comes built.
  const manifest = { dependencies: { "ignite-cli": VERSION }, overrides: { sharp: "0.33.5" } };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  run(folder, "npm", "install", ...quietly);
  // The generator ends by running this through `npx`, which should find it and fetch nothing.
  run(folder, "npm", "install", "--global", "prettier@3.3.3", ...quietly);
  const choices = ["--yes", "--git=false", "--install-deps=false", "--packager=npm"];
  run(folder, "npx", "ignite-cli", "new", NAME, `--bundle=${IGNITE_APP_ID}`, ...choices);
  run(igniteFolder, "npm", "install", "--legacy-peer-deps", ...quietly);
  keepOnThisComputer();
  mendSignIn();
  writeFileSync(finished, "");
}

function run(cwd: string, program: string, ...args: string[]): void {
  // Global packages stay in the cache too. The computer's npm settings still apply.
  const globalconfig = execFileSync("npm", ["config", "get", "globalconfig"], { encoding: "utf8" });
  const globalPackages = {
    npm_config_prefix: join(folder, "tools"),
    npm_config_globalconfig: globalconfig.trim(),
  };
  const env = { ...process.env, ...globalPackages, EXPO_NO_TELEMETRY: "1", EXPO_OFFLINE: "1" };
  execFileSync(program, args, { cwd, env, stdio: ["ignore", "inherit", "inherit"] });
}

/** The app reads a public feed, shows remote pictures and dials a debugger. No line moves. */
function keepOnThisComputer(): void {
  const api = "process.env.EXPO_PUBLIC_API_URL";
  replace("app/config/config.dev.ts", /"https:[^"]+"/g, api);
  replace("app/devtools/ReactotronConfig.ts", /reactotron\.connect\(\)/g, "");
  for (const demo of ["DemoAutoImage", "DemoCard"]) {
    const file = `app/screens/DemoShowroomScreen/demos/${demo}.tsx`;
    replace(file, /"https:[^"]+\.png"/g, `${api} + "/picture.png"`);
  }
}

/**
 * On the web, the sign-in screen stores its default email before the store has a listener. The
 * field stays blank in any browser, and "Tap to Log in!" would end both flows.
 */
function mendSignIn(): void {
  replace("app/screens/LoginScreen.tsx", /setAuthEmail\("ignite@.*"\)/g, "setTimeout(() => $&)");
}

function replace(file: string, pattern: RegExp, replacement: string): void {
  const text = readFileSync(join(igniteFolder, file), "utf8");
  if (!text.match(pattern)) throw new Error(`Ignite's ${file} does not hold ${pattern}`);
  writeFileSync(join(igniteFolder, file), text.replace(pattern, replacement));
}
