// The server's own overhead on the fast iOS path, with a stand-in that streams 1206x2622 H.264 at
// 60 fps. It says nothing of a simulator's frame rate. Each delay is an upper bound: it includes
// the stand-in's gRPC and this script's WebSocket.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { until } from "../e2e/support/process.ts";
import { startServer } from "../e2e/support/product.ts";
import { installStandIns, patchStandIns } from "../e2e/support/stand-ins.ts";
import { PacketKind, watchPackets } from "../e2e/support/video.ts";
import { percentile, report } from "./support/report.ts";
import { cpuSeconds, residentMiB } from "./support/usage.ts";

const SECONDS = 10;
const TOUCHES = 300;
const VIEWERS = 20;

const nowMs = () => performance.timeOrigin + performance.now();

const standIns = installStandIns("iphone");
patchStandIns(standIns, {
  faults: { ios: { videoLoop: true } },
  devices: { 0: { scene: { pixelsPerPoint: 3 } } },
});
const server = await startServer({ env: { ...standIns.env, SP_SCALE: "1" } });

async function watch() {
  const seen = { size: "", numbers: [] as number[], delays: [] as number[] };
  const viewer = await watchPackets(`${server.socketUrl}/stream.h264`, (packet) => {
    const arrived = nowMs();
    if (packet[0] === PacketKind.configuration) {
      seen.size = `${packet.readUInt32LE(1)}x${packet.readUInt32LE(5)}`;
    }
    const stamp = /frame=(\d+);sentUs=(\d+);/.exec(packet.toString("latin1", 0, 128));
    if (!stamp) return;
    seen.numbers.push(Number(stamp[1]));
    seen.delays.push(arrived - Number(stamp[2]) / 1000);
  });
  return { seen, viewer };
}

/** The percentage of frames that arrived, of those sent between the first and the last. */
function share(numbers: number[]): number {
  return (100 * new Set(numbers).size) / (Math.max(...numbers) - Math.min(...numbers) + 1);
}

const { seen } = await watch();
await until("two seconds of video", () => seen.numbers.length > 120);
if (seen.size !== "1206x2622") throw new Error(`The stream is ${seen.size}, not 1206x2622`);

[seen.numbers, seen.delays] = [[], []];
const cpuBefore = cpuSeconds(server.pid);
await sleep(SECONDS * 1000);
const cpu = (100 * (cpuSeconds(server.pid) - cpuBefore)) / SECONDS;
report("H.264 frames at a viewer's socket", seen.numbers.length / SECONDS, "fps");
report("Share of the frames sent", share(seen.numbers), "%", { atLeast: 100 });
report("Frame delay, companion to viewer (p95)", percentile(seen.delays, 0.95), "ms", {
  atMost: 2,
});
report("Server CPU with one viewer", cpu, "% of a core", { atMost: 5 });

const socket = new WebSocket(server.socketUrl);
await once(socket, "open");
const touch = (action: string, y: number) =>
  socket.send(JSON.stringify({ type: "touch", action, x: 0.5, y }));
const arrivals = () =>
  readFileSync(join(standIns.folder, "touches.jsonl"), { encoding: "utf8", flag: "a+" })
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line) as { arrivedUs: number; y: number; down: boolean });
touch("down", 0.05);
await until("the finger to land", () => arrivals().length > 0);
// Each move goes to a height of its own, by which it is recognised on arrival.
const sentAt = new Map<number, number>();
for (let move = 0; move < TOUCHES; move++) {
  await sleep(16);
  const points = 100 + 2 * move;
  sentAt.set(points, nowMs());
  touch("move", points / 874);
}
touch("up", 0.9);
await until("the finger to lift", () => arrivals().some(({ down }) => !down));
const touchDelays = arrivals().flatMap(({ arrivedUs, y }) => {
  const sent = sentAt.get(Math.round(y));
  return sent === undefined ? [] : [arrivedUs / 1000 - sent];
});
report("Touch moves delivered", (100 * touchDelays.length) / TOUCHES, "%");
report("Touch delay, viewer to companion (p95)", percentile(touchDelays, 0.95), "ms", {
  atMost: 2,
});
socket.terminate();

const crowd = await Promise.all(Array.from({ length: VIEWERS - 1 }, watch));
crowd.pop()?.viewer.pause();
// A viewer that joins just before a key frame skips to it, past frames from before it joined.
await until("every viewer's picture", () => crowd.every((it) => it.seen.numbers.length > 60));
for (const other of crowd) other.seen.numbers = [];
let peakMiB = 0;
for (let second = 0; second < SECONDS; second++) {
  await sleep(1000);
  peakMiB = Math.max(peakMiB, residentMiB(server.pid));
}
const leastShare = Math.min(...crowd.map((other) => share(other.seen.numbers)));
report("Least share among 20 viewers, one not reading", leastShare, "%", { atLeast: 100 });
report("Server memory with 20 viewers", peakMiB, "MiB", { atMost: 60 });
await server.stop();
process.exit();
