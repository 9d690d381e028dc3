// The in-app bridge: keeps a socket open to each running server, and lets it ask the inspector.
// Like the inspector, it runs without Babel, so it has no classes and no async functions.

import { install } from "../../../../in-app/src/inspector/install";
import { type Inspector, PROTOCOL_VERSION } from "../../../../in-app/src/inspector/protocol";
import { inBrowser } from "../../../../in-app/src/inspector/run";
import { type Bundle, findBundle, findServers } from "./servers";

const STARTED = "__agentSimulatorBridge";
const SEARCH_MS = 2_000;
const SEARCH_WHILE_CONNECTED_MS = 10_000;

const EARLY_MESSAGES = 200;

const sockets = new Map<string, WebSocket>();
/** What the app said before any server was there. */
let early: string[] | undefined = [];

function broadcast(name: string, payload: string): void {
  const message = JSON.stringify({ method: "Runtime.bindingCalled", params: { name, payload } });
  if (early && early.length < EARLY_MESSAGES) early.push(message);
  sockets.forEach((socket) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
  });
}

function connect(url: string, bundle: Bundle, inspector: Inspector): void {
  if (sockets.has(url)) return;
  const socket = inspector.unrecorded(() => new WebSocket(url));
  sockets.set(url, socket);
  socket.onopen = () => {
    const { platform } = bundle;
    socket.send(JSON.stringify({ type: "hello", version: PROTOCOL_VERSION, platform }));
    for (const message of early ?? []) socket.send(message);
    early = undefined;
  };
  socket.onmessage = (event) => {
    const { id, params } = JSON.parse(event.data) as { id?: number; params?: { request?: string } };
    const request = params?.request;
    // Any program may hold a default port, and greet its callers in its own way.
    if (typeof id !== "number" || typeof request !== "string") return;
    socket.send(`{"id":${id},"result":${inspector.answer(request)}}`);
  };
  socket.onerror = () => socket.close();
  socket.onclose = () => sockets.delete(url);
}

function search(bundle: Bundle, inspector: Inspector, quietFor: number): void {
  const connected = Array.from(sockets.values()).some((it) => it.readyState === WebSocket.OPEN);
  const due = !connected || quietFor >= SEARCH_WHILE_CONNECTED_MS;
  setTimeout(() => search(bundle, inspector, due ? 0 : quietFor + SEARCH_MS), SEARCH_MS);
  if (!due) return;
  const use = (urls: string[]) => {
    for (const url of urls) connect(url, bundle, inspector);
  };
  inspector.watch();
  inspector.unrecorded(() => findServers(bundle, use));
}

// A web device is inspected directly, and any other browser is not a device.
if (!inBrowser && typeof setTimeout === "function" && !Reflect.has(globalThis, STARTED)) {
  Object.defineProperty(globalThis, STARTED, { value: true });
  const bundle = findBundle();
  const inspector = install();
  inspector.listeners.push(broadcast);
  // As a polyfill this runs before React Native has defined `WebSocket`.
  setTimeout(() => search(bundle, inspector, 0), 0);
}
