// Packs the npm package, and one package for each binary given:
//   tsx scripts/pack-npm.ts OUT_DIR darwin-arm64=PATH linux-x64=PATH ...
// The binaries' packages go in OUT_DIR/binaries, since they must be published first.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { binaryPackage, PLATFORMS } from "../packages/agent-simulator/src/launcher/platforms.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const source = join(root, "packages/agent-simulator");

function npm(folder: string, ...args: string[]): void {
  execFileSync("npm", ["--silent", ...args], { cwd: folder, stdio: "inherit" });
}

/** `contents` maps each name in the package to the file or folder that it is copied from. */
function pack(out: string, manifest: object, contents: Record<string, string>): void {
  const staging = fs.mkdtempSync(join(tmpdir(), "agent-simulator-pack-"));
  try {
    for (const [name, from] of Object.entries({ LICENSE: join(root, "LICENSE"), ...contents })) {
      fs.cpSync(from, join(staging, name), { recursive: true });
      // A binary that has passed through a CI artifact has lost this bit.
      if (name.startsWith("bin/")) fs.chmodSync(join(staging, name), 0o755);
    }
    fs.writeFileSync(join(staging, "package.json"), JSON.stringify(manifest, null, 2));
    fs.mkdirSync(out, { recursive: true });
    npm(staging, "pack", "--pack-destination", resolve(out));
  } finally {
    fs.rmSync(staging, { recursive: true });
  }
}

const [out, ...pairs] = process.argv.slice(2);
const binaries = pairs.map((pair) => {
  const [platform = "", ...path] = pair.split("=");
  return { platform, path: path.join("=") };
});
if (!out || binaries.some(({ platform, path }) => !PLATFORMS.includes(platform) || !path)) {
  console.error(`usage: pack-npm.ts OUT_DIR [${PLATFORMS.join("|")}]=BINARY ...`);
  process.exit(2);
}

const { scripts: _, ...manifest } = JSON.parse(
  fs.readFileSync(join(source, "package.json"), "utf8"),
);
const { version, license } = manifest;

for (const { platform, path } of binaries) {
  const [os, cpu] = platform.split("-");
  const description = `The agent-simulator binary for ${platform}`;
  const runsOn = { os: [os], cpu: [cpu], libc: os === "linux" ? ["glibc"] : undefined };
  // Yarn must keep it outside a zip, or it cannot be run.
  const own = { name: binaryPackage(platform), description, preferUnplugged: true };
  const contents = { "bin/agent-simulator": path };
  pack(join(out, "binaries"), { ...own, version, license, ...runsOn }, contents);
}

// These are added only here, so that working on the package needs nothing to be published.
const optionalDependencies = Object.fromEntries(
  PLATFORMS.map((it) => [binaryPackage(it), version]),
);
npm(source, "run", "build");
const files = (manifest.files as string[]).map((name) => [name, join(source, name)]);
const readme = ["README.md", join(root, "README.md")] as const;
pack(
  out,
  { ...manifest, optionalDependencies },
  Object.fromEntries([...files, readme].filter(([, from]) => from && fs.existsSync(from))),
);
