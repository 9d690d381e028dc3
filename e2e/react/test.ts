// Playwright's `test`, with one editable copy of the example app for all the inspector's tests.

import { test as base } from "../support/test.ts";
import { launchApp, type NativeApp } from "./native.ts";
import { createProject, type Project } from "./project.ts";

export { expect } from "../support/test.ts";

export const test = base.extend<{ launch: typeof launchApp }, { project: Project }>({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const project = await createProject();
      await use(project);
      await project.metro.stop();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  launch: async ({}, use, info) => {
    const apps: NativeApp[] = [];
    await use(async (...options) => {
      const app = await launchApp(...options);
      apps.push(app);
      return app;
    });
    for (const app of apps) {
      await app.stop("SIGKILL");
      if (info.status !== info.expectedStatus) console.error(app.stderr());
    }
  },
});
