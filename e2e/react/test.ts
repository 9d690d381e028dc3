// Playwright's `test`, with one editable copy of the example app for all the inspector's tests.

import { test as base } from "../support/test.ts";
import { launchApp, type NativeApp, startSharedProxy } from "./native.ts";
import { createProject, type Project } from "./project.ts";
import { type OpenRealApp, realAppOpener } from "./real-app.ts";

export { expect } from "../support/test.ts";

interface PerTest {
  launch: typeof launchApp;
  /** Runs `e2e/real-app` on a stand-in phone, with a server attached through the real proxy. */
  nativeRealApp: OpenRealApp;
}

export const test = base.extend<PerTest, { project: Project }>({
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
  nativeRealApp: async ({ launch, serve }, use) => {
    const proxy = await startSharedProxy();
    await use(realAppOpener(proxy.port, launch, serve));
    proxy.stop();
  },
});
