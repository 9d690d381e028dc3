// Viewers of the two streams, and what ffmpeg sees in pictures and recordings.

import { execFileSync } from "node:child_process";
import { on, once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { WebSocket } from "ws";
import type { Server } from "./product.ts";

export interface Viewer {
  /** Stops reading, as a frozen tab would. */
  pause(): void;
  resume(): void;
  close(): void;
}

export async function watchMjpeg(url: string, onJpeg: (jpeg: Buffer) => void): Promise<Viewer> {
  const [response] = (await once(get(url), "response")) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
  let pending: Buffer = Buffer.alloc(0);
  response.on("error", () => {});
  response.on("data", (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const start = pending.indexOf("\r\n\r\n") + 4;
      const length = /Content-Length: (\d+)/.exec(pending.toString("latin1", 0, start))?.[1];
      const end = start + Number(length);
      if (length === undefined || pending.length < end) return;
      onJpeg(pending.subarray(start, end));
      pending = pending.subarray(end);
    }
  });
  return {
    pause: () => response.pause(),
    resume: () => response.resume(),
    close: () => response.destroy(),
  };
}

export const PacketKind = { configuration: 1, key: 2, other: 3, jpeg: 4, rotation: 5 } as const;

export async function watchPackets(
  url: string,
  onPacket: (packet: Buffer) => void,
): Promise<Viewer> {
  const socket = new WebSocket(url).on("message", onPacket);
  await once(socket, "open");
  return {
    pause: () => socket.pause(),
    resume: () => socket.resume(),
    close: () => socket.terminate(),
  };
}

export interface Probed {
  codec_name: string;
  width: number;
  height: number;
  duration?: string;
}

export function probe(file: Buffer | string): Probed {
  const [source, input] = typeof file === "string" ? [file, undefined] : ["-", file];
  const options = ["-v", "error", "-of", "json", "-show_streams", source];
  return JSON.parse(execFileSync("ffprobe", options, { input, encoding: "utf8" })).streams[0];
}

const SIDE = 32;

/** A picture, or each frame of a video file, as a small square of RGB. */
export function thumbnails(file: Buffer | string): Buffer[] {
  const [source, input] = typeof file === "string" ? [file, undefined] : ["-", file];
  // RGB first, or a JPEG's colours would be shrunk more coarsely than a PNG's.
  const shrink = `-vf format=rgb24,scale=${SIDE}:${SIDE}:flags=area -f rawvideo -`.split(" ");
  const options = ["-v", "fatal", "-i", source, ...shrink];
  const all = execFileSync("ffmpeg", options, { input, maxBuffer: 2 ** 28 });
  const bytes = SIDE * SIDE * 3;
  return Array.from({ length: all.length / bytes }, (_, at) =>
    all.subarray(at * bytes, (at + 1) * bytes),
  );
}

/** Whether two thumbnails show the same screen, whatever each was encoded with. */
export function alike(one: Buffer | undefined, other: Buffer | undefined): boolean {
  if (!one || !other) return false;
  return one.every((value, at) => Math.abs(value - (other[at] ?? 0)) < 64);
}

/** The thumbnail of a fresh screenshot, which owes nothing to the streams. */
export async function screenshot(server: Server): Promise<Buffer | undefined> {
  const response = await fetch(`${server.url}/api/actions/screenshot`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: "{}",
  });
  const { content } = (await response.json()) as { content: { data?: string }[] };
  const image = content.find(({ data }) => data)?.data;
  return thumbnails(Buffer.from(image ?? "", "base64"))[0];
}

export async function setCapture(server: Server, capture: object): Promise<void> {
  const socket = new WebSocket(server.socketUrl);
  const messages = on(socket, "message");
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "setCapture", ...capture }));
  for await (const [message] of messages) {
    if (JSON.parse(String(message)).type === "configChanged") break;
  }
  socket.close();
}
