// A copy of the example app that also holds the contract suite's scene.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyExample } from "../support/example.ts";
import { root, temporaryFolder } from "../support/paths.ts";

const LAUNCH = /^( *)- launchApp(:\n\1 +clearState: true)?$/gm;

export function createApp(): string {
  const app = join(temporaryFolder(), "app");
  copyExample(app);
  for (const file of ["index.ts", "Scene.tsx", "open.yaml"]) {
    cpSync(join(root, "e2e/device/app", file), join(app, file));
  }
  return app;
}

/** The example stores nothing, so starting it afresh is as good as clearing it. */
export function launchFlowsInExpoGo(app: string): void {
  const flows = join(app, "flows");
  for (const name of readdirSync(flows).filter((file) => file.endsWith(".yaml"))) {
    const flow = readFileSync(join(flows, name), "utf8");
    const opening = flow.replace(LAUNCH, "$1- runFlow: ../open.yaml");
    if (opening.includes("launchApp")) throw new Error(`${name} has a launchApp of a new form`);
    writeFileSync(join(flows, name), opening);
  }
}
