// A tiny web app, for tests that need a real device but not Metro.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const COUNTER = `<!doctype html><meta name="viewport" content="width=device-width">
<p id="count">Count: 0</p>
<button onclick="count.textContent = 'Count: ' + ++this.value" value="0">+</button>
<input aria-label="Your name">`;

export interface ServedPage {
  url: string;
  /** As a web device: `web:URL`. */
  device: string;
  close(): void;
}

export async function servePage(html: string): Promise<ServedPage> {
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, device: `web:${url}`, close: () => server.close().closeAllConnections() };
}

/** "Count: 0", a button "+" and a field "Your name". */
export function serveCounterPage(): Promise<ServedPage> {
  return servePage(COUNTER);
}
