// Several agents and devices on one server, and the device around the app.

import { execFileSync } from "node:child_process";
import { httpAgent } from "./support/agent.ts";
import { refOf, refusal, test } from "./support/driving.ts";
import { expect } from "./support/test.ts";

test("two agents each drive their own device", async ({ connect, serve, site }) => {
  const server = await serve();
  const [ann, bob] = [await connect({ server }), await httpAgent(server)];
  await ann.call("sim_device", { action: "select", device: `web:${site.url}/ann` });
  await bob.call("sim_device", { action: "select", device: `web:${site.url}/bob` });

  const [hers, his] = await Promise.all([
    ann.call("sim_tap", { label: "Tea" }),
    bob.call("sim_tap", { label: "Milk" }),
  ]);
  expect(hers.text.split("\n")[0], "a name that two share is not enough").toContain("/ann");
  expect(his.text.split("\n")[0]).toContain("/bob");
  expect((await ann.call("sim_snapshot")).text).toContain("pressed Tea");
  expect((await bob.call("sim_snapshot")).text).toContain("pressed Milk");

  const newcomer = await connect({ server });
  const name = `Web (${new URL(site.url).host})`;
  for (const input of [{}, { device: name }]) {
    const choices = await refusal(newcomer, "ambiguous", "sim_snapshot", input);
    expect(choices).toMatch(/\/ann.*\/bob/s);
  }
  const { simulator } = (await bob.call("sim_info")).json<{ simulator: { udid: string } }>();
  await ann.call("sim_device", { action: "shutdown", value: simulator.udid });
  expect((await newcomer.call("sim_snapshot")).text).toContain("pressed Tea");
  await bob.close();
});

const CORNERS = [
  { label: "Top left", x: 0.01, y: 0.01, colour: [1, 0, 0] },
  { label: "Top right", x: 0.99, y: 0.01, colour: [0, 1, 0] },
  { label: "Bottom left", x: 0.01, y: 0.99, colour: [0, 0, 1] },
  { label: "Bottom right", x: 0.99, y: 0.99, colour: [1, 1, 0] },
];

/** Red, green and blue at a ratio of the picture, each rounded to 0 or 1. */
function colourAt(jpeg: Buffer | undefined, x: number, y: number): number[] {
  const filter = `format=rgb24,crop=1:1:iw*${x}:ih*${y}`;
  const args = ["-v", "error", "-i", "-", "-vf", filter, "-f", "rawvideo", "-"];
  return [...execFileSync("ffmpeg", args, { input: jpeg })].map((level) => Math.round(level / 255));
}

test("tree, picture and input agree in every orientation", async ({ agent, openPhone }) => {
  await openPhone();
  const orientations = ["landscape-left", "upside-down", "landscape-right", "portrait"];
  for (const [turns, value] of orientations.entries()) {
    const size = turns % 2 === 0 ? "874x402" : "402x874";
    const turned = await agent.call("sim_device", { action: "rotate", value });
    expect(turned.text).toContain(`${size} ${value}`);
    const picture = await agent.call("sim_screenshot", { scale: 0.2 });
    expect(picture.text).toContain(`${size} points`);
    for (const { label, x, y, colour } of CORNERS) {
      expect(colourAt(picture.images[0], x, y), `${label}, ${value}`).toEqual(colour);
      const place = turns < 2 ? { label } : { x, y };
      expect((await agent.call("sim_tap", place)).text).toContain(`"pressed ${label}"`);
    }
  }
});

test("a screenshot crops to a ref, or marks the refs", async ({ agent, openPhone }) => {
  const ref = refOf(await openPhone(), '"Bottom left"');
  const cropped = await agent.call("sim_screenshot", { ref });
  expect(cropped.text).toContain("270x132 px for 90x44 points");
  expect(colourAt(cropped.images[0], 0.05, 0.9)).toEqual([0, 0, 1]);
  const plain = await agent.call("sim_screenshot");
  expect((await agent.call("sim_screenshot", { marks: true })).images).not.toEqual(plain.images);
});

test("an app is listed, reloaded, stopped, launched and cleared", async ({ agent, site }) => {
  const app = `${site.url}/phone/`;
  const act = async (action: string) => (await agent.call("sim_app", { action, app })).text;
  await act("clear");
  expect(await act("launch")).toContain('"visit 1"');
  expect(await act("reload")).toContain('"visit 2"');
  expect((await agent.call("sim_tap", { label: "Next page" })).text).toContain('"visit 3?page=2"');
  expect((await agent.call("sim_button", { button: "back" })).text).toContain('"visit 4"');
  expect(await act("stop")).toContain("No app is running");
  await act("clear");
  expect(await act("launch")).toContain('"visit 1"');
  expect(await act("list")).toContain(`${app} "Phone"`);
});

test("the app sees the device's settings", async ({ agent, openPhone, site }) => {
  await openPhone();
  const set = async (action: string, value?: string) =>
    (await agent.call("sim_device", { action, value, app: site.url })).text;
  expect(await set("appearance", "dark")).toContain('text "dark"');
  expect(await set("appearance", "light")).toContain('text "light"');
  for (const place of ["1,1", "2,2", "51.5,-0.12"]) {
    expect(await set("location", place), "a setting need not show").not.toContain("warning");
  }
  for (const [change, label] of [
    ["revoke", "location refused"],
    ["grant", "at 51.5,-0.12"],
  ]) {
    await set("permission", `${change} location`);
    await agent.call("sim_tap", { label: "Locate" });
    await agent.call("sim_wait", { label });
  }
  await set("clipboard", "Grüße");
  expect(await set("clipboard")).toBe('the clipboard holds "Grüße"');
  expect(await set("list")).toMatch(/^web:http.* booted\)/);
  expect((await agent.call("sim_info")).json()).toMatchObject({
    platform: "web",
    device: { width: 402, height: 874 },
  });
});

test("screenshots are fresh, bounded and state their scale", async ({ agent, openApp }) => {
  await openApp();
  const before = await agent.call("sim_screenshot", { scale: 1 });
  expect(before.text).toMatch(/^\d+x1999 px for 402x874 points \(2\.29 px a point\)/);
  expect(before.images[0]?.toString("base64").length).toBeLessThan(1_000_000);
  await agent.call("sim_tap", { label: "+" });
  const after = await agent.call("sim_screenshot", { scale: 1 });
  expect(after.images[0]?.equals(before.images[0] as Buffer)).toBe(false);
});

test("a link arrives unchanged, and what the web lacks is refused", async ({ agent, site }) => {
  const query = `a="b c"&d=$(echo hi)`;
  await agent.call("sim_app", { action: "open", url: `${site.url}/?${query}` });
  expect(decodeURIComponent(site.requests.findLast((url) => url.includes("?")) ?? "")).toBe(
    `/?${query}`,
  );

  await refusal(agent, "unsupported", "sim_app", { action: "open", url: `demo://x?${query}` });
  await refusal(agent, "unsupported", "sim_device", { action: "shake" });
  await refusal(agent, "unsupported", "sim_app", { action: "install", path: "Demo.app" });
  await refusal(agent, "unsupported", "sim_multitask", {});
  expect((await agent.call("sim_snapshot")).text).toContain("Awkward");
});
