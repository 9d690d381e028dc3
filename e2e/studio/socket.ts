// A bare client of the viewers' WebSocket, as scripts written for the Node tool are.

import { once } from "node:events";
import { WebSocket } from "ws";
import type { ServerMessage } from "../../web/src/generated/protocol.ts";
import { until } from "../support/process.ts";

export async function openViewer(url: string) {
  const socket = new WebSocket(url);
  const messages: ServerMessage[] = [];
  const packets: Buffer[] = [];
  socket.on("message", (data: Buffer, isBinary) => {
    if (isBinary) packets.push(data);
    else messages.push(JSON.parse(data.toString()));
  });
  await once(socket, "open");
  return {
    socket,
    /** Those that `take` has not taken. */
    messages,
    packets,
    send: (message: object) => socket.send(JSON.stringify(message)),
    /** Waits for the next message of a type. */
    take<Type extends ServerMessage["type"]>(type: Type) {
      return until(`a ${type} message`, () => {
        const index = messages.findIndex((message) => message.type === type);
        const [found] = index < 0 ? [] : messages.splice(index, 1);
        return found as Extract<ServerMessage, { type: Type }> | undefined;
      });
    },
  };
}
