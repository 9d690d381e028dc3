// The truth about the app, read from the product's Chrome through a debugging port of our own.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import WebSocket from "ws";
import { chromePath } from "../support/browser.ts";
import { root, temporaryFolder } from "../support/paths.ts";
import { type Environment, freePort, until } from "../support/process.ts";
import type * as Probe from "./probe.ts";

/** Longer than the gap between two frames of an animation on a busy machine. */
const STILL_MS = 120;

export class Oracle {
  private socket?: WebSocket;
  private requests = 0;
  private readonly probe = buildSync({
    entryPoints: [join(root, "e2e/walk/probe.ts")],
    bundle: true,
    globalName: "probe",
    write: false,
  }).outputFiles[0]?.text;

  private constructor(
    private readonly port: number,
    private readonly appUrl: string,
    /** For the server, so that its Chrome also listens for us. */
    readonly env: Environment,
  ) {}

  static async prepare(appUrl: string): Promise<Oracle> {
    const port = await freePort();
    const chrome = join(temporaryFolder(), "chrome");
    const script = `#!/bin/sh\nexec "${chromePath()}" --remote-debugging-port=${port} "$@"\n`;
    writeFileSync(chrome, script, { mode: 0o755 });
    return new Oracle(port, appUrl, { CHROME_PATH: chrome });
  }

  /** How many handlers have run by now. */
  handlerCount(): Promise<number> {
    return this.ask("handlerCount");
  }

  /** The page, once its requests have ended and it holds still. */
  async pageAtRest(): Promise<Probe.Page> {
    return until("the app to come to rest", async () => {
      const before = await this.ask("motion");
      await sleep(STILL_MS);
      return before && before === (await this.ask("motion")) ? this.ask("read") : undefined;
    });
  }

  close() {
    this.socket?.close();
  }

  private async connect(): Promise<WebSocket> {
    const listing = await fetch(`http://127.0.0.1:${this.port}/json/list`);
    const pages = (await listing.json()) as { url: string; webSocketDebuggerUrl: string }[];
    const page = pages.find(({ url }) => url.startsWith(this.appUrl));
    if (!page) throw new Error(`Chrome does not show ${this.appUrl}`);
    const socket = new WebSocket(page.webSocketDebuggerUrl);
    await once(socket, "open");
    return socket;
  }

  /** No domain is enabled and calls do not overlap, so the next message is the reply. */
  private async ask<Name extends keyof typeof Probe>(name: Name) {
    this.socket ??= await this.connect();
    const expression = `(globalThis.walkProbe ??= (() => { ${this.probe}; return probe })()).${name}()`;
    const params = { expression, returnByValue: true };
    this.socket.send(JSON.stringify({ id: ++this.requests, method: "Runtime.evaluate", params }));
    const [message] = await once(this.socket, "message", { signal: AbortSignal.timeout(60_000) });
    const { result } = JSON.parse(String(message));
    if (!result || result.exceptionDetails) throw new Error(`The probe failed: ${message}`);
    return result.result.value as ReturnType<(typeof Probe)[Name]>;
  }
}
