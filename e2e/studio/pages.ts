// Serves the pages in fixtures/, on loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";

export interface Pages {
  origin: string;
  stop(): void;
}

export async function servePages(): Promise<Pages> {
  const server = createServer(async (request, response) => {
    const name = basename(new URL(`${request.url}`, "http://pages").pathname);
    const page = await readFile(new URL(`fixtures/${name}.html`, import.meta.url)).catch(() => "");
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}
