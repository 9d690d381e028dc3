// The app that is built with common libraries, as its iOS and Android bundles on the Fabric renderer.

import { setTimeout as sleep } from "node:timers/promises";
import { brief, inspect, placeOf, selectBySource, snapshot, snapshotLine } from "./react/lines.ts";
import { expect, test } from "./react/test.ts";
import { until } from "./support/process.ts";
import type { Server } from "./support/product.ts";
import { realAppFolder } from "./support/real-app.ts";

/** The stand-in's picture never changes, so an action does not wait for an animation. */
const FRAMES_MS = 100;

const place = (file: string, text: string) => placeOf(realAppFolder, `src/${file}.tsx`, text);

function driving(server: Server) {
  return {
    tap: async (target: object) => (await server.act("tap", target)).text,
    /** The element with these words names the line that holds `text`. */
    shows: (words: string, file: string, text: string) =>
      expect
        .poll(() => snapshotLine(server, words))
        .toMatch(new RegExp(` ${brief(place(file, text))}$`)),
  };
}

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: the real app's orders`, async ({ nativeRealApp }) => {
    const { server } = await nativeRealApp(platform);
    const { tap, shows } = driving(server);

    await test.step("a FlashList's rows", async () => {
      await shows("icon:trash", "orders/order-row", "<IconButton");
      await tap({ label: "Details", near: "Order 2" });
    });

    await test.step("a bottom sheet, which Reanimated moves", async () => {
      await shows("backdrop", "orders/order-sheet", "<BottomSheetBackdrop");
      const done = place("orders/order-sheet", "<Button");
      // iOS makes the whole sheet one element, so only React knows what is where in it.
      const probe = async () => (await selectBySource(server, done)).probe;
      const heights: unknown[] = [];
      await until("the sheet to rest", async () => {
        heights.unshift((await probe())?.y);
        await sleep(FRAMES_MS);
        return heights[0] !== undefined && heights[0] === heights[1];
      });
      expect((await inspect(server, { ...(await probe()) })).usedAt).toEqual(done);
      await tap({ label: "Done" });
      await server.act("wait", { label: "Bottom sheet backdrop", gone: true, timeoutMs: 60_000 });
    });

    await test.step("a modal route, whose request fails", async () => {
      await tap({ label: "plus" });
      await shows('"Place order"', "app/new-order", "<Button");
      const { frame } = await selectBySource(server, place("app/new-order", "<Checkbox"));
      const point = { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
      expect((await inspect(server, point)).usedAt).toEqual(place("app/new-order", "<Checkbox"));
      await tap(point);
      expect(await snapshotLine(server, "Gift wrap")).toContain('" on ');
      await tap({ label: "Place order" });
      await expect
        .poll(async () => (await server.act("logs")).text)
        .toMatch(/POST \S+orders.* 422/);
    });
  });
}

test("ios: the real app's tabs and drawer", async ({ nativeRealApp }) => {
  const { server } = await nativeRealApp("ios");
  const { tap, shows } = driving(server);
  const fromDrawer = async (label: string) => {
    await tap({ label: "Open navigation" });
    // Until Reanimated hands React the open drawer's props, React has it as hidden.
    await expect.poll(() => snapshotLine(server, label)).toContain("drawer-content.tsx");
    await tap({ label });
  };

  await tap({ label: "People" });
  await shows('"Follow"', "people/person-row", "<Button");
  await tap({ label: "Inbox" });
  await shows('"Task 1"', "inbox/task-strip", "<Chip");
  await tap({ label: "Settings" });
  await shows("Currency", "app/(shop)/(tabs)/settings", 'text="Currency"');
  expect(await snapshot(server)).not.toContain('text "Version"');
  await server.act("swipe", { x1: 0.5, y1: 0.8, x2: 0.5, y2: 0.3 });
  expect(await snapshot(server)).toContain('text "Version"');
  await fromDrawer("Help centre");
  await shows("When am I paid?", "app/(shop)/help", "<List.Accordion");
  await fromDrawer("My profile");
  await shows('"Save"', "app/(shop)/profile", "<Button");
});
