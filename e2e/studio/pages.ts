// Serves the pages in fixtures/, on loopback.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { listen } from "../support/http.ts";

export interface Pages {
  origin: string;
  stop(): void;
}

export async function servePages(): Promise<Pages> {
  const { url, stop } = await listen(async (request, response) => {
    const name = basename(new URL(`${request.url}`, "http://pages").pathname);
    const page = await readFile(new URL(`fixtures/${name}.html`, import.meta.url)).catch(() => "");
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  });
  return { origin: url, stop };
}
