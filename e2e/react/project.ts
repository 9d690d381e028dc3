// A copy of the example app that tests may edit: in a monorepo outside the checkout, with the
// packed npm package installed, on a Metro of its own.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { copyExample } from "../support/example.ts";
import { launchMetro, type Metro } from "../support/metro.ts";
import { root, temporaryFolder } from "../support/paths.ts";
import { until } from "../support/process.ts";
import { buildBundle, type NativePlatform } from "./native.ts";

export interface Project {
  monorepo: string;
  app: string;
  /** Metro's home folder. A server that shares it is found by the plugin. */
  home: string;
  metro: Metro;
  /** Builds a bundle, and gives its URL as a device would have it. */
  bundle(entry: string, platform: NativePlatform, options?: BundleOptions): Promise<string>;
  /** Changes a file of the app until `restore`. */
  edit(file: string, change: (text: string) => string): void;
  restore(): void;
}

interface BundleOptions {
  plugin?: boolean;
  dev?: boolean;
}

export async function createProject(): Promise<Project> {
  const [monorepo, home] = [temporaryFolder(), temporaryFolder()];
  const app = join(monorepo, "app");
  copyApp(monorepo, app);
  installPackage(join(app, "node_modules/agent-simulator"));
  const metro = await launchMetro(app, undefined, { HOME: home, SIM_PREVIEW_URL: "" });
  await until("Metro", () => fetch(`${metro.url}/status`).catch(() => undefined), 120_000);

  const originals = new Map<string, string>();
  return {
    monorepo,
    app,
    home,
    metro,
    async bundle(entry, platform, { plugin = true, dev = true } = {}) {
      if (!plugin) writeFileSync(join(app, "without-plugin"), "");
      try {
        return await buildBundle(metro, `app/${entry}`, platform, { dev: `${dev}` });
      } finally {
        rmSync(join(app, "without-plugin"), { force: true });
      }
    },
    edit(file, change) {
      const path = join(app, file);
      const text = readFileSync(path, "utf8");
      if (!originals.has(path)) originals.set(path, text);
      writeFileSync(path, change(text));
    },
    restore() {
      for (const [path, text] of originals) writeFileSync(path, text);
      originals.clear();
    },
  };
}

function copyApp(monorepo: string, app: string): void {
  copyExample(app);
  cpSync(join(root, "e2e/fixtures/inspector"), monorepo, { recursive: true });

  const home = join(app, "src/home/HomeScreen.tsx");
  const withExtras = readFileSync(home, "utf8").replace("<Counter />", "<Counter /><Extras />");
  writeFileSync(home, `import { Extras } from "../extras/Extras";\n${withExtras}`);

  const config = readFileSync(join(app, "metro.config.ts"), "utf8");
  const compiled = transformSync(config, { loader: "ts", format: "cjs" }).code;
  writeFileSync(join(app, "metro.config.js"), compiled);
  rmSync(join(app, "metro.config.ts"));

  mkdirSync(join(monorepo, "node_modules"));
  symlinkSync("../packages/badge", join(monorepo, "node_modules/badge"));
}

function installPackage(folder: string): void {
  const packs = temporaryFolder();
  const cwd = join(root, "packages/agent-simulator");
  execFileSync("npm", ["pack", "--silent", "--pack-destination", packs], { cwd });
  mkdirSync(folder);
  const tarball = join(packs, `${readdirSync(packs)[0]}`);
  execFileSync("tar", ["-xzf", tarball, "-C", folder, "--strip-components=1"]);
}
