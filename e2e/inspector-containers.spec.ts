// Native tabs, native sheets and modals, whose views are not shown where React Native lays them out.

import { readFileSync } from "node:fs";
import { brief, inspect, placeOf, selectBySource, snapshotLine } from "./react/lines.ts";
import type { NativeApp } from "./react/native.ts";
import { expect, test } from "./react/test.ts";
import { until } from "./support/process.ts";
import type { Server } from "./support/product.ts";
import { realAppFolder } from "./support/real-app.ts";

interface Labelled {
  frame: { x: number; y: number; width: number; height: number };
  label?: string;
  AXLabel?: string;
}

const at = (route: string, text: string) =>
  placeOf(realAppFolder, `src/containers/routes/${route}.tsx`, text);
const button = (route: string, title: string) => at(route, `<Button title="${title}"`);
const centre = ({ frame }: Labelled) =>
  [frame.x + frame.width / 2, frame.y + frame.height / 2] as const;

async function inspectAt(server: Server, [x, y]: readonly [number, number]) {
  const { device } = (await server.act<{ device: Labelled["frame"] }>("info")).data;
  const seen = await inspect(server, { x: x / device.width, y: y / device.height });
  return { ...seen, middle: (seen.frame.y + seen.frame.height / 2) * device.height };
}

/** What iOS shows, read without the product. */
function onScreen(app: NativeApp): Labelled[] {
  return JSON.parse(readFileSync(app.treeFile, "utf8"))[0].children;
}

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: native tabs, and a modal`, async ({ nativeRealApp }) => {
    const { server } = await nativeRealApp(platform, "containers");
    const line = (words: string) =>
      snapshotLine(server, platform === "ios" ? words : words.toUpperCase());

    await test.step("only the active tab counts", async () => {
      const archived = at("(tabs)/archive", "<Text");
      expect(await line("Switch")).toContain(brief(button("(tabs)/index", "Switch")));
      await expect(selectBySource(server, archived)).rejects.toThrow("nothing on screen");
      await server.act("tap", { label: "Switch" });
      expect(await line("Switch")).toContain(brief(button("(tabs)/archive", "Switch")));
      expect((await selectBySource(server, archived)).instances).toHaveLength(1);
      await server.act("tap", { label: "Switch" });
    });

    await test.step("an untouchable overlay is no inactive tab", async () => {
      const overlay = brief(at("(tabs)/index", "<Text>Trial"));
      expect(await snapshotLine(server, "Trial copy")).toContain(overlay);
    });

    await test.step("a point in a modal gives the line of what is there", async () => {
      await server.act("tap", { label: "Empty" });
      const rows = (await server.act<Labelled[]>("tree", { flat: true })).data;
      const question = rows.find((row) => row.label === "Empty the shelf?") as Labelled;
      const seen = await inspectAt(server, centre(question));
      expect(seen.source).toEqual(at("(tabs)/index", "<Text>Empty"));
      expect(seen.middle).toBeCloseTo(centre(question)[1], 0);
    });
  });
}

test("each native sheet has its own place", async ({ nativeRealApp }) => {
  const { server, app } = await nativeRealApp("ios", "containers");
  const find = (label: string) => onScreen(app).find((it) => it.AXLabel === label);
  const shown = (label: string) => until(label, () => find(label));
  // The product does not see these taps, so it reads no tree between them and the next point.
  const leaveBy = async (label: string) => {
    const before = JSON.stringify(onScreen(app));
    app.tap(...centre(await shown(label)));
    await until("the next screen", () => JSON.stringify(onScreen(app)) !== before);
  };
  const pointsAt = async (route: string, label: string) => {
    const element = await shown(label);
    const seen = await inspectAt(server, centre(element));
    expect(seen.source).toEqual(button(route, label));
    expect(seen.middle).toBeCloseTo(centre(element)[1], 0);
  };

  await leaveBy("Filter");
  await pointsAt("filters", "Sort");
  await leaveBy("Sort");
  await pointsAt("sorting", "Close");
  expect(await snapshotLine(server, "Close")).toContain(brief(button("sorting", "Close")));
  const { frame } = await selectBySource(server, button("sorting", "Close"));
  expect(frame.y * 874).toBeCloseTo((await shown("Close")).frame.y, 0);

  // In the layout, the sheet's button is up here.
  const above = await inspectAt(server, [201, 30]);
  expect(above.source?.fileName ?? "").not.toContain("sorting");

  await leaveBy("Close");
  await pointsAt("filters", "Close");
  await leaveBy("Close");
  await pointsAt("(tabs)/index", "Filter");

  await leaveBy("Filter");
  await leaveBy("Colour");
  await expect(inspectAt(server, [201, 700])).rejects.toThrow("where it lies on the screen");
});
