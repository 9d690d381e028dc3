// Runs `demo` to the point where it is ready, and checks that Ctrl-C leaves nothing behind.

import { expect } from "@playwright/test";
import { descendants, freePort, type Started, survivors, until } from "./process.ts";

/** Free ports, and no browser. */
export async function demoArguments(): Promise<string[]> {
  return ["demo", "--no-open", "--json", "--port=0", `--metro-port=${await freePort()}`];
}

export const OFFLINE_EXPO = { EXPO_OFFLINE: "1", EXPO_UNSTABLE_HEADLESS: "1" };

/** The server's URL. */
export async function demoReady(demo: Started): Promise<string> {
  const announced = () => {
    if (demo.child.exitCode !== null) throw new Error(`The demo exited:\n${demo.stderr()}`);
    return demo.stdout().endsWith("\n");
  };
  await until("the demo", announced, 900_000);
  return JSON.parse(demo.stdout()).url;
}

export async function interruptDemo(demo: Started): Promise<void> {
  const children = descendants(demo.pid);
  expect(children.map(({ command }) => command).join("\n")).toContain("expo/bin/cli start");
  expect(await demo.stop("SIGINT")).toBe(0);
  await expect.poll(() => survivors(children)).toEqual([]);
}
