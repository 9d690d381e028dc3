// The ports of the servers that run on this computer. Nothing else in their files is passed on.

import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export function serverPorts(): number[] {
  const named = process.env.SIM_PREVIEW_URL;
  const urls = named ? [named] : listedUrls(join(homedir(), ".agent-simulator", "servers"));
  return urls.filter((url) => URL.canParse(url)).map((url) => Number(new URL(url).port || 80));
}

function listedUrls(folder: string): string[] {
  const urlIn = (name: string) => {
    const { pid, url } = JSON.parse(readFileSync(join(folder, name), "utf8"));
    // Signal 0 throws if the server was killed and left its file behind.
    process.kill(pid, 0);
    return [String(url)];
  };
  return orNone(() => readdirSync(folder)).flatMap((name) => orNone(() => urlIn(name)));
}

/** A server may start or stop at any moment, taking its file with it. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}
