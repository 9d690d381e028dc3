// A native app as a process. It keeps a file of its accessibility tree for a stand-in to serve.
// Each line of input is a `Command`.

import { renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { describeUi, STATUS_BAR, uiautomatorDump } from "./accessibility.ts";
import { Debuggee } from "./debuggee.ts";
import type { Point } from "./nodes.ts";
import { type Runtime, startRuntime } from "./runtime.ts";
import { Surface } from "./surface.ts";
import { followStrokes } from "./touches.ts";

export interface AppOptions {
  bundle: string;
  /** The name under which the device knows this computer. */
  metroHost?: string;
  size: [width: number, height: number];
  treeFile: string;
  /** The stand-in's folder. */
  phone: string;
  /** Where it registers as a debugging target, and under which device's name. */
  proxy?: { port: number; deviceName: string };
}

export type Command = "reload" | { tap: Point };

const TOUCH_SLOP = 10;

const options = JSON.parse(`${process.argv[2]}`) as AppOptions;
const isIos = options.bundle.includes("platform=ios");
const describe = isIos ? describeUi : uiautomatorDump;
const debuggee = new Debuggee();
const surface = new Surface({ size: options.size, isIos }, (front) => {
  writeFileSync(`${options.treeFile}.new`, describe(front, options.size));
  renameSync(`${options.treeFile}.new`, options.treeFile);
});
let runtime: Runtime | undefined;

async function load(): Promise<void> {
  const code = await (await fetch(options.bundle)).text();
  const url = options.bundle.replace("127.0.0.1", options.metroHost ?? "127.0.0.1");
  runtime?.stop();
  runtime = startRuntime(url, code, surface, debuggee.console);
  debuggee.adopt(runtime);
}

// React Native hands whatever escapes from JavaScript to the app's own handler.
process.on("uncaughtException", (error) => {
  console.error(error);
  if (!runtime) process.exit(1);
  (runtime.global.ErrorUtils as { reportFatalError(error: Error): void }).reportFatalError(error);
});

await load();
if (options.proxy) debuggee.connect(options.proxy.port, options.proxy.deviceName);
const inWindow = ([x, y]: Point): Point => [x, isIos ? y : y - STATUS_BAR];
followStrokes(options.phone, options.treeFile, (from, to) => {
  const isTap = Math.hypot(to[0] - from[0], to[1] - from[1]) < TOUCH_SLOP;
  if (isTap) surface.tap(inWindow(from));
  else surface.drag(inWindow(from), inWindow(to));
});
for await (const line of createInterface(process.stdin)) {
  const command = JSON.parse(line) as Command;
  if (command === "reload") await load();
  else surface.tap(inWindow(command.tap));
}
process.exit();
