// A tiny web app, for tests that need a real device but not Metro.

import { listen } from "./http.ts";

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
  const { url, stop } = await listen((_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html);
  });
  return { url, device: `web:${url}`, close: stop };
}

/** "Count: 0", a button "+" and a field "Your name". */
export function serveCounterPage(): Promise<ServedPage> {
  return servePage(COUNTER);
}
