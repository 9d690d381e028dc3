import { defineConfig } from "@playwright/test";
import { browserLaunchOptions } from "./e2e/support/browser.ts";

const { executablePath, args } = browserLaunchOptions();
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
].join();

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
    launchOptions: { executablePath, args: [...args, `--disable-features=${UNUSED_FEATURES}`] },
    screenshot: "only-on-failure",
    viewport: { width: 1440, height: 900 },
  },
});
