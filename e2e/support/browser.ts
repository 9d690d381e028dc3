// The installed Chrome or Chromium, since Playwright's own download is not always reachable.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const MAC_APPS = ["Google Chrome", "Chromium", "Google Chrome for Testing", "Google Chrome Canary"];
const MAC_PATHS = ["/", homedir()].flatMap((folder) =>
  MAC_APPS.map((name) => join(folder, `Applications/${name}.app/Contents/MacOS/${name}`)),
);
// Replaces Playwright's list. The address bar's pop-ups cost a second of CPU in every test.
const UNUSED_FEATURES = [
  "AimEnabled",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "ThirdPartyStoragePartitioning",
  "Translate",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
];

export function chromePath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROME_PATH ?? [...onPath, ...MAC_PATHS].find(existsSync);
  if (!found) throw new Error("Chrome was not found. Run `make test-tools`, or set CHROME_PATH.");
  return found;
}

export function browserLaunchOptions(unused = UNUSED_FEATURES): {
  executablePath: string;
  args: string[];
} {
  return {
    executablePath: chromePath(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      // On a Mac, a Chrome that is killed would leave that clone behind, of a gigabyte or more.
      `--disable-features=${[...unused, "MacAppCodeSignClone"]}`,
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
    ],
  };
}
