// The device's side of Metro's inspector proxy, with as much of Hermes's CDP as the product uses.

import { isNativeError } from "node:util/types";
import { WebSocket } from "ws";
import type { Runtime } from "./runtime.ts";

interface ProxyMessage {
  event: string;
  payload?: { sessionId: string; wrappedEvent?: string };
}

interface Call {
  id: number;
  method: string;
  params: {
    expression: string;
    name: string;
    functionDeclaration: string;
    arguments: { value?: unknown; objectId?: string }[];
  };
}

const PAGES = [
  {
    id: "1",
    title: "React Native",
    app: "com.example.expodemo",
    capabilities: {
      nativePageReloads: true,
      nativeSourceCodeFetching: true,
      supportsMultipleDebuggers: true,
    },
  },
  { id: "2", title: "Reanimated UI runtime", app: "com.example.expodemo", capabilities: {} },
];

export class Debuggee {
  private socket?: WebSocket;
  private runtime?: Runtime;
  private sessions = new Set<string>();
  private bindings = new Set<string>();
  /** Logged objects, by their ids. */
  private objects: unknown[] = [];
  /** The console, which is replayed to each new session. */
  private calls: object[] = [];

  /** What the engine defines before any bundle runs. */
  console = Object.fromEntries(
    ["log", "info", "warn", "error", "debug"].map((type) => [
      type,
      (...values: unknown[]) => this.logged(type, values),
    ]),
  );

  connect(proxyPort: number, deviceName: string): void {
    const query = new URLSearchParams({ device: `d${process.pid}`, name: deviceName, app: "demo" });
    this.socket = new WebSocket(`ws://127.0.0.1:${proxyPort}/inspector/device?${query}`);
    this.socket.on("message", (data) => this.receive(JSON.parse(`${data}`)));
  }

  /** Sessions and bindings outlive a reload. */
  adopt(runtime: Runtime): void {
    if (this.runtime) this.notify("Runtime.executionContextsCleared", {});
    this.runtime = runtime;
    for (const name of this.bindings) this.bind(name);
    this.notify("Runtime.executionContextCreated", { context: { id: 1, name: "main" } });
  }

  private receive({ event, payload }: ProxyMessage): void {
    if (event === "getPages") this.socket?.send(JSON.stringify({ event, payload: PAGES }));
    if (!payload) return;
    if (event === "connect") this.sessions.add(payload.sessionId);
    if (event === "disconnect") this.sessions.delete(payload.sessionId);
    if (payload.wrappedEvent) {
      const call = JSON.parse(payload.wrappedEvent) as Call;
      this.send(payload.sessionId, { id: call.id, ...this.answer(call) });
      for (const params of call.method === "Runtime.enable" ? this.calls : []) {
        this.send(payload.sessionId, { method: "Runtime.consoleAPICalled", params });
      }
    }
  }

  private answer({ method, params }: Call): object {
    if (method === "Runtime.evaluate") {
      const value = this.runtime?.evaluate(params.expression);
      return { result: { result: { type: typeof value, value } } };
    }
    if (method === "Runtime.callFunctionOn") {
      const values = params.arguments.map((it) =>
        it.objectId ? this.objects[+it.objectId] : it.value,
      );
      const called = this.runtime?.evaluate(`(${params.functionDeclaration})`) as () => unknown;
      const value = Reflect.apply(called, undefined, values);
      return { result: { result: { type: typeof value, value } } };
    }
    if (method === "Runtime.addBinding") this.bind(params.name);
    else if (method !== "Runtime.enable") return { error: { code: -32601, message: method } };
    return { result: {} };
  }

  private bind(name: string): void {
    this.bindings.add(name);
    const binding = (payload: string) => this.notify("Runtime.bindingCalled", { name, payload });
    if (this.runtime) this.runtime.global[name] = binding;
  }

  private logged(type: string, values: unknown[]): void {
    Error.stackTraceLimit = 30;
    const frames = String(new Error().stack).matchAll(/at (?:\S*?(\w+) .*?\(|)(\S+):(\d+):(\d+)/g);
    const callFrames = Array.from(frames, ([, functionName = "", url, line, column]) => ({
      functionName,
      url,
      lineNumber: Number(line) - 1,
      columnNumber: Number(column) - 1,
    }));
    const args = values.map((value) => this.remoteObject(value));
    const call = { type, args, timestamp: Date.now(), stackTrace: { callFrames } };
    this.calls.push(call);
    this.notify("Runtime.consoleAPICalled", call);
  }

  private remoteObject(value: unknown): object {
    if (Object(value) !== value) return { type: typeof value, value };
    const object = { type: typeof value, objectId: `${this.objects.push(value) - 1}` };
    return isNativeError(value)
      ? { ...object, subtype: "error", description: value.stack }
      : { ...object, description: "Object" };
  }

  private notify(method: string, params: object): void {
    for (const session of this.sessions) this.send(session, { method, params });
  }

  private send(sessionId: string, message: object): void {
    // Hermes writes a number with six decimals.
    const wrappedEvent = JSON.stringify(message).replace(/"value":\d+(?=})/g, "$&.000000");
    const payload = { pageId: "1", sessionId, wrappedEvent };
    this.socket?.send(JSON.stringify({ event: "wrappedEvent", payload }));
  }
}
