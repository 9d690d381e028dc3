// Raw frames from the emulator's gRPC to a viewer. The emulator is the stand-in, playing a loop.

import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../e2e/support/product.ts";
import { installStandIns, patchStandIns } from "../e2e/support/stand-ins.ts";
import { probe, watchMjpeg } from "../e2e/support/video.ts";
import { report } from "./support/report.ts";
import { cpuSeconds, residentMiB } from "./support/usage.ts";

const SECONDS = 10;

const standIns = installStandIns("pixel");
const scene = { panel: { width: 360, height: 800 }, pixelsPerPoint: 3 };
patchStandIns(standIns, {
  devices: { 0: { booted: false, scene } },
  faults: { android: { videoLoop: true } },
});
const env = { ...standIns.env, SP_FPS: "60", SP_SCALE: "0.5", SP_BACKEND: "grpc" };
const server = await startServer({ env });
await server.act("device", { action: "boot", device: "Pixel_9" });

let [frames, last]: [number, Buffer] = [0, Buffer.alloc(0)];
const viewer = await watchMjpeg(`${server.url}/stream.mjpeg`, (jpeg) => {
  frames += Number(!jpeg.equals(last));
  last = jpeg;
});
await sleep(3000);
const before = { frames, cpu: cpuSeconds(server.pid), time: performance.now() };
await sleep(SECONDS * 1000);
const seconds = (performance.now() - before.time) / 1000;
const fps = (frames - before.frames) / seconds;
const cores = (cpuSeconds(server.pid) - before.cpu) / seconds;
const memory = residentMiB(server.pid);
viewer.close();
await server.stop();

const { width, height } = probe(last);
if (width !== 540 || height !== 1200) throw new Error(`The frames are ${width}x${height}`);
// The source makes exactly 60, so the edges of the window can cost a frame.
report("Raw 540x1200 frames that reach a viewer", Math.round(fps), "fps", { atLeast: 60 });
report("Processor time of the server", cores, "cores", { atMost: 1 });
report("Memory of the server", memory, "MiB");
