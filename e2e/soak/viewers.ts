// Viewers that come back when their connection ends, as the studio does.

import { get } from "node:http";
import { WebSocket } from "ws";
import type { Server } from "../support/product.ts";
import { PacketKind } from "../support/video.ts";
import type { Device } from "./setup.ts";

export type Kind = "studio" | "studio with h264" | "mjpeg" | "frozen";

export class Viewer {
  /** Pictures or pieces of them, since the caller last reset it. */
  received = 0;
  #socket: WebSocket | undefined;
  #hangUp = () => {};
  #isClosed = false;

  constructor(
    private readonly server: Server,
    readonly device: Device,
    readonly kind: Kind,
  ) {
    this.#connect();
  }

  /** A frozen viewer reads nothing, but can still send. */
  setCapture(capture: object): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify({ type: "setCapture", ...capture }));
  }

  reconnect(): void {
    this.#hangUp();
  }

  close(): void {
    this.#isClosed = true;
    this.#hangUp();
  }

  #connect(): void {
    if (this.#isClosed) return;
    const query = `?device=${encodeURIComponent(this.device.id)}`;
    const again = () => void setTimeout(() => this.#connect(), 200);
    if (this.kind === "mjpeg") {
      const request = get(
        `${this.server.url}/stream.mjpeg${query}`,
        { agent: false },
        (response) => {
          response.on("error", () => {});
          response.on("data", () => (this.received += Number(response.statusCode === 200)));
        },
      );
      request.on("error", () => {}).on("close", again);
      this.#hangUp = () => request.destroy();
      return;
    }
    const socket = new WebSocket(`${this.server.socketUrl}/${query}`);
    socket.on("error", () => {}).on("close", again);
    socket.on("open", () => {
      const frames = this.kind === "studio with h264" ? "h264" : "jpeg";
      socket.send(
        JSON.stringify({ type: "watch", frames, elements: true, components: true, logs: true }),
      );
      if (this.kind === "frozen") socket.pause();
    });
    socket.on("message", (packet: Buffer, isBinary) => {
      if (!isBinary) return;
      this.received++;
      if (packet[0] === PacketKind.jpeg) socket.send('{"type":"painted"}');
    });
    [this.#socket, this.#hangUp] = [socket, () => socket.terminate()];
  }
}
