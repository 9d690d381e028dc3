// The installed Chrome or Chromium, since Playwright's own download is not always reachable.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const MAC_PATHS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

export function chromePath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROME_PATH ?? [...onPath, ...MAC_PATHS].find(existsSync);
  if (!found) throw new Error("Chrome was not found. Run `make test-tools`, or set CHROME_PATH.");
  return found;
}

export function browserLaunchOptions(): { executablePath: string; args: string[] } {
  return {
    executablePath: chromePath(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
    ],
  };
}
