// WebSockets, with the start of each message. They cannot be stubbed, but going offline cuts them.

import { MESSAGE_CHARACTERS } from "../../generated/protocol";
import { BINARY, textBody } from "./bodies";
import { type Exchange, failure, openExchange } from "./exchange";
import { isOffline, onOffline } from "./interception";
import { isUnrecorded } from "./tooling";

const SWITCHED_PROTOCOLS = 101;
const ABNORMAL = 1006;
/** Any code but the normal one, which tells an app not to connect again. */
const CUT = 4000;

const open = new Map<WebSocket, Exchange>();

export function watchSockets(): void {
  const { prototype } = WebSocket;
  const { send } = prototype;
  prototype.send = function (data) {
    send.call(this, data);
    open.get(this)?.message(true, messageBody(data));
  };
  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(target, values, subclass) {
      const socket: WebSocket = Reflect.construct(target, values, subclass);
      const exchange = !isUnrecorded() && openExchange("websocket", "GET", socket.url);
      if (exchange) follow(socket, exchange);
      return socket;
    },
  });
  onOffline(() => open.forEach(cut));
}

export function hasOpenSocket(): boolean {
  return open.size > 0;
}

/** Whether it is a socket of Metro's or of the developer tools. */
export function isToolingSocket(target: unknown): boolean {
  return target instanceof WebSocket && !open.has(target);
}

function messageBody(data: unknown) {
  return typeof data === "string" ? textBody(data, MESSAGE_CHARACTERS) : BINARY;
}

function follow(socket: WebSocket, exchange: Exchange): void {
  open.set(socket, exchange);
  exchange.send([], null, () => {}, false);
  socket.addEventListener("open", () => exchange.answered(SWITCHED_PROTOCOLS, []));
  socket.addEventListener("message", ({ data }) => exchange.message(false, messageBody(data)));
  socket.addEventListener("close", ({ code, reason }) => {
    open.delete(socket);
    if (code === ABNORMAL) exchange.fail(failure("other", reason || "the connection was lost"));
    else exchange.end(null);
  });
  if (isOffline()) cut(exchange, socket);
}

function cut(exchange: Exchange, socket: WebSocket): void {
  exchange.fail(failure("offline"));
  socket.close(CUT, "offline");
}
