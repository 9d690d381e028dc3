// What `make demo` installs, on a pretend Mac with a stand-in for Homebrew.

import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectOf } from "./flows/project.ts";
import { root, temporaryFolder } from "./support/paths.ts";
import { start } from "./support/process.ts";
import { productEnvironment } from "./support/product.ts";
import { installStandIns, patchStandIns, type StandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const COMPANION = "facebook/fb/idb-companion";
const AXE = "cameroncooke/axe/axe";
// The script looks in /Applications too, which a test cannot hide.
const CHROME = ["Google Chrome", "Chromium", "Google Chrome for Testing", "Google Chrome Canary"]
  .map((name) => `/Applications/${name}.app`)
  .some(existsSync)
  ? []
  : ["install --cask google-chrome"];

/** A Mac whose `absent` tools wait in its folder until they are installed. */
function macWithout(absent: string[], ios: object = {}): StandIns {
  const mac = installStandIns("iphone");
  const { folder } = mac;
  patchStandIns(mac, { faults: { ios } });
  for (const tool of absent) renameSync(join(folder, "bin", tool), join(folder, tool));
  // As Homebrew 6, it trusts only a formula that is named, and not one that this depends on.
  const brew = `#!/bin/sh
    echo "$*" >> ${folder}/brewed
    case "$*" in
      "install ${COMPANION}") /bin/mv ${folder}/idb_companion ${folder}/bin ;;
      "install ${AXE}") /bin/mv ${folder}/axe ${folder}/bin ;;
      "upgrade ${COMPANION}" | "upgrade ${AXE}" | "install --cask google-chrome") ;;
      *) echo "Error: Refusing to load a formula from an untrusted tap" >&2; exit 1 ;;
    esac`;
  writeFileSync(join(folder, "bin/brew"), brew, { mode: 0o755 });
  writeFileSync(join(folder, "brewed"), "");
  symlinkSync("/bin/bash", join(folder, "bin/bash"));
  return mac;
}

async function brewed(mac: StandIns, args: string[] = [], HOME = temporaryFolder()) {
  const env = productEnvironment({ ...mac.env, CHROME_PATH: "", HOME });
  const run = start(join(root, "scripts/install-demo-tools"), args, { env });
  expect(await run.exited, run.stderr()).toBe(0);
  expect(run.stderr()).not.toContain("Could not");
  return readFileSync(join(mac.folder, "brewed"), "utf8").split("\n").slice(0, -1);
}

test("each tool for a simulator is installed or upgraded by itself, and Chrome is not", async () => {
  const both = ["idb_companion", "axe"];
  expect(await brewed(macWithout(both))).toEqual([`install ${COMPANION}`, `install ${AXE}`]);
  expect(await brewed(macWithout(["idb_companion"]))).toEqual([`install ${COMPANION}`]);
  expect(await brewed(macWithout([]))).toEqual([]);
  const old = macWithout([], { oldCompanion: true, oldAxe: true });
  expect(await brewed(old)).toEqual([`upgrade ${COMPANION}`, `upgrade ${AXE}`]);
});

test("nothing is installed that the Mac cannot run", async () => {
  const on = (ios: object) => brewed(macWithout(["idb_companion", "axe"], ios));
  expect(await on({ intel: true })).toEqual([`install ${AXE}`]);
  expect(await on({ oldMacos: true })).toEqual([`install ${AXE}`]);
  expect(await on({ oldXcode: true })).toEqual(CHROME);
  expect(await on({ noXcode: true })).toEqual(CHROME);
});

test("a chosen device gets only its own tools, and Chrome is found in ~/Applications", async () => {
  const mac = () => macWithout(["axe"]);
  expect(await brewed(mac(), ["--device", "iphone 17 pro"])).toEqual([`install ${AXE}`]);
  expect(await brewed(mac(), ["--no-open", "--device=Pixel_9"])).toEqual([]);
  expect(await brewed(mac(), ["--device", "web"])).toEqual(CHROME);
  const home = projectOf({ "Applications/Google Chrome.app/Contents/Info.plist": "" });
  expect(await brewed(mac(), ["--device", "web"], home)).toEqual([]);
});
