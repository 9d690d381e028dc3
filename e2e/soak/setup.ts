// One server with three devices: the example app in real Chrome, an emulator and a simulator.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { listen } from "../support/http.ts";
import { type Metro, startMetro } from "../support/metro.ts";
import { exampleApp, standInBinary } from "../support/paths.ts";
import { start, until } from "../support/process.ts";
import { type Server, startServer } from "../support/product.ts";
import { installStandIns, patchStandIns, standInDevice } from "../support/stand-ins.ts";
import { type Ratio, TapLog } from "./tap-log.ts";

export interface Device {
  kind: "web" | "android" | "ios";
  id: string;
  tapLog: TapLog;
}

export interface Setup {
  server: Server;
  devices: [web: Device, android: Device, ios: Device];
  restartMetro(): Promise<void>;
  /** Makes the stand-ins' calls that contain `pattern` wait before they act. */
  delayCalls(pattern: string, milliseconds: number): void;
  /** Moves the stand-ins' strokes to the tap logs. Left there, they would slow every call. */
  collect(): Promise<void>;
  close(): Promise<void>;
}

const EMULATOR = { id: "emulator-5554", width: 412, height: 916 };
const SIMULATOR = { id: "A1111111-1111-4111-8111-111111111111", width: 402, height: 874 };

export async function startSetup(): Promise<Setup> {
  let metro = await startMetro();
  const [inChrome, onAndroid, onIos] = [new TapLog(), new TapLog(), new TapLog()];
  const site = await serveAppThatReports(metro, inChrome);

  const standIns = installStandIns("pixel", "iphone");
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
  const words = "-avd Pixel_9 -grpc-use-token -no-window".split(" ");
  const emulator = start(join(standIns.folder, "bin/emulator"), words, { env: standIns.env });
  await until("the emulator", () => standInDevice(standIns).booted);

  const args = ["--metro-port", `${metro.port}`];
  const server = await startServer({ env: standIns.env, project: exampleApp, args });
  return {
    server,
    devices: [
      { kind: "web", id: `web:${site.url}`, tapLog: inChrome },
      { kind: "android", id: EMULATOR.id, tapLog: onAndroid },
      { kind: "ios", id: SIMULATOR.id, tapLog: onIos },
    ],
    async restartMetro() {
      await metro.stop();
      metro = await startMetro(exampleApp, metro.port);
    },
    delayCalls(pattern, milliseconds) {
      patchStandIns(standIns, { faults: { delay: { [pattern]: milliseconds } } });
    },
    async collect() {
      const { stdout } = await promisify(execFile)(standInBinary, ["drain", standIns.folder]);
      const strokes: Record<string, { from: Ratio }[]> = JSON.parse(stdout);
      for (const [{ id, width, height }, tapLog] of [
        [EMULATOR, onAndroid],
        [SIMULATOR, onIos],
      ] as const) {
        for (const { from } of strokes[id] ?? []) {
          tapLog.noteArrival({ x: from.x / width, y: from.y / height });
        }
      }
    },
    async close() {
      site.close();
      await Promise.all([server.stop(), emulator.stop(), metro.stop()]);
    },
  };
}

/** The request is synchronous, so a touch that Chrome acknowledged outlives a kill of Chrome. */
const REPORT_TOUCHES = `addEventListener("touchstart", ({ changedTouches: [touch] }) => {
  const request = new XMLHttpRequest();
  request.open("POST", "/touch/" + touch.clientX / innerWidth + "/" + touch.clientY / innerHeight, false);
  request.send();
}, { capture: true, passive: false })`;

async function serveAppThatReports(metro: Metro, tapLog: TapLog) {
  const page = (await (await fetch(metro.url)).text())
    .replace('<script src="', `<script src="${metro.url}`)
    .replace("</head>", `<script>${REPORT_TOUCHES}</script></head>`);
  const { url, stop } = await listen(({ url = "" }, response) => {
    const [, route, x, y] = url.split("/");
    if (route === "touch") tapLog.noteArrival({ x: Number(x), y: Number(y) });
    // Chrome sends a request again if a reused connection breaks, which would look like a repeat.
    response.writeHead(200, { "content-type": "text/html", connection: "close" });
    response.end(route ? "" : page);
  });
  return { url, close: stop };
}
