// Real Metro, through Expo's CLI. A run shares one; AGENT_SIM_METRO_URL names one already running.

import { join } from "node:path";
import { exampleApp } from "./paths.ts";
import { type Environment, freePort, start, until } from "./process.ts";

export interface Metro {
  url: string;
  port: number;
  /** The app as a web device: `web:URL`. */
  device: string;
  stop(): Promise<void>;
}

export function metroAt(url: string, stop: () => Promise<void>): Metro {
  return { url, port: Number(new URL(url).port), device: `web:${url}`, stop };
}

/** Starts Metro without waiting for it. */
export async function launchMetro(
  project = exampleApp,
  chosenPort?: number,
  env: Environment = {},
): Promise<Metro> {
  const port = chosenPort ?? (await freePort());
  const cli = join(project, "node_modules/expo/bin/cli");
  const expo = start(process.execPath, [cli, "start", "--localhost", "--port", String(port)], {
    cwd: project,
    env: {
      ...process.env,
      // With CI set, Metro stops watching files, and Fast Refresh cannot be tested.
      CI: "0",
      BROWSER: "none",
      EXPO_NO_TELEMETRY: "1",
      EXPO_OFFLINE: "1",
      EXPO_UNSTABLE_HEADLESS: "1",
      ...env,
    },
  });
  void expo.exited.then((status) => {
    if (status) console.error(`Metro exited with ${status}:\n${expo.stderr()}`);
  });
  return metroAt(`http://127.0.0.1:${port}`, async () => void (await expo.stop()));
}

/** Waits until the web bundle is built, so that no test pays for it. */
export async function warm(metro: Metro): Promise<Metro> {
  const page = await until("Metro", () => fetch(metro.url).catch(() => undefined), 120_000);
  const script = /<script src="([^"]+)"/.exec(await page.text())?.[1];
  if (!script) throw new Error(`${metro.url} serves no web app`);
  const bundle = await fetch(new URL(script.replaceAll("&amp;", "&"), metro.url));
  const text = await bundle.text();
  if (!bundle.ok) throw new Error(`Metro could not bundle the app: ${text}`);
  return metro;
}

/** A Metro of the caller's own, for a test that restarts it or edits the project. */
export async function startMetro(project?: string, port?: number): Promise<Metro> {
  return warm(await launchMetro(project, port));
}

/** The run's Metro on the example app. `stop` ends it only if this call started it. */
export function sharedMetro(): Promise<Metro> {
  const url = process.env.AGENT_SIM_METRO_URL;
  return url ? warm(metroAt(url, async () => {})) : startMetro();
}
