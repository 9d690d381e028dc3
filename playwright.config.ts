import { defineConfig } from "@playwright/test";
import { browserLaunchOptions } from "./e2e/support/browser.ts";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/global-setup.ts",
  // A test runs a server, a device and a browser at once, so two fill a small machine.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // Deadlines only end hangs. Speed is measured by `make bench`.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    launchOptions: browserLaunchOptions(),
    screenshot: "only-on-failure",
    viewport: { width: 1440, height: 900 },
  },
});
