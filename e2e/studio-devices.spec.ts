import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Studio } from "./studio/studio.ts";
import { expect, test } from "./studio/test.ts";
import { freePort } from "./support/process.ts";
import { installStandIns, patchStandIns, standInDevice } from "./support/stand-ins.ts";

test("the header sets the quality, saves pictures and explains what is disabled", async ({
  studio,
  page,
  plain,
}) => {
  const config = async () => (await fetch(`${plain.url}/api/config`)).json();
  await studio.open(plain.url);
  await expect(studio.statusBar).toContainText(/web:http.*cdp.*Drive.*JPEG \d+ fps/);

  await studio.button(/^Quality/).click();
  const presets = page.getByLabel("Preset").getByRole("radio");
  await expect(presets).toHaveText(["Eco", "Balanced", "Smooth", "Max", "Fluid"]);
  await presets.getByText("Smooth").click();
  await expect(studio.button("Quality: Smooth")).toBeVisible();
  await page.getByRole("slider", { name: "Frame rate" }).press("ArrowRight");
  await page.getByRole("slider", { name: "JPEG quality" }).press("End");
  await page.getByRole("slider", { name: "Scale" }).press("Home");
  await page.getByRole("radio", { name: "H.264" }).click();
  await expect.poll(config).toMatchObject({
    capture: { fps: 11, quality: 95, scale: 0.2, mode: "mjpeg" },
    requestedMode: "simstream",
  });
  await expect(page.getByRole("dialog")).toContainText("no H.264, so it streams MJPEG");
  await presets.getByText("Fluid").click();
  await page.keyboard.press("Escape");
  await expect(studio.button("Quality: Fluid")).toBeFocused();

  await expect(studio.button("Lock")).toBeDisabled();
  await studio.button("Lock").focus();
  await expect(page.getByRole("tooltip", { name: /lock.{20}/is })).toBeVisible();

  const saved = async (button: string) => {
    const download = page.waitForEvent("download");
    await studio.button(button).click();
    return readFileSync(await (await download).path());
  };
  const png = await saved("Screenshot");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1206, 2622]);
  await studio.button("Record video").click();
  await studio.click("pad");
  expect((await saved("Stop video")).toString("latin1", 4, 8)).toBe("ftyp");
});

test("from no device: boot, lose, recover, switch, and outlive the server", async ({
  studio,
  page,
  serve,
  pages,
}) => {
  const standIns = installStandIns("iphone");
  rmSync(join(standIns.folder, "bin/idb_companion"));
  const setBooted = (booted: boolean) => patchStandIns(standIns, { devices: { 0: { booted } } });
  const stage = page.getByRole("main");
  setBooted(false);
  const server = await serve({ env: standIns.env });

  await page.goto(server.url);
  await expect(studio.button("Stream: off")).toBeVisible();
  await expect(studio.button("Home")).toBeDisabled();
  await studio.expectAccessible();
  patchStandIns(standIns, { faults: { hang: ["simctl boot"] } });
  await stage.getByRole("button", { name: /iPhone.*Boot/ }).click();
  await expect(stage).toContainText("Booting iPhone");
  patchStandIns(standIns, { faults: { hang: [] } });
  await studio.live();
  await expect(studio.statusBar.getByTestId("route")).toHaveText("axe");
  await expect(studio.statusBar.getByRole("img", { name: /idb/ })).toBeVisible();
  await expect(studio.button("Back")).toBeDisabled();
  await studio.button("Home").click();
  await expect(studio.row("home 1")).toBeVisible();

  setBooted(false);
  await expect(stage).toContainText(/Lost iPhone/);
  setBooted(true);
  await studio.live();

  await studio.button(/^Device: iPhone/).click();
  const address = page.getByRole("textbox", { name: "Web app URL" });
  await address.fill(`127.0.0.1:${await freePort()}`);
  await address.press("Enter");
  await expect(stage).toContainText(/could not be opened.*Check the address/);
  await address.fill(`${pages.origin}/plain`);
  await studio.button("Open URL").click();
  await expect(studio.row("No React here").first()).toBeVisible();
  await studio.button(/^Device/).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /iPhone/ })
    .click();
  await expect(studio.row("#increment")).toBeVisible();

  await server.stop();
  await expect(stage).toContainText("The server is not answering");
  await expect(studio.button("Stream: offline")).toBeVisible();
  await serve({ env: standIns.env, port: Number(new URL(server.url).port) });
  await studio.live();
  await expect(studio.row("#increment")).toBeVisible();
});

/** The stand-ins' scene is red at its upright top left, and nowhere else. */
async function expectUpright(studio: Studio, codec: string, sideways: boolean): Promise<void> {
  const isRed = ([red = 0, green = 0]: number[]) => red > 180 && green < 90;
  await expect(studio.statusBar.getByTestId("rate")).toContainText(codec);
  await expect(async () => {
    const [corner, opposite] = [await studio.picture(0.01, 0.01), await studio.picture(0.98, 0.98)];
    expect(corner.width > corner.height).toBe(sideways);
    expect([isRed(corner.colour), isRed(opposite.colour)]).toEqual([true, false]);
  }).toPass({ timeout: 60_000 });
}

test("H.264 is decoded and turned upright, and JPEG stands in without a decoder", async ({
  studio,
  page,
  serve,
}) => {
  const server = await serve({ env: installStandIns("iphone").env });
  await studio.open(server.url);
  await expect(studio.statusBar.getByTestId("route")).toHaveText("idb");
  await studio.click("increment");
  await expectUpright(studio, "H.264", false);
  await studio.button("Rotate").click();
  await expectUpright(studio, "H.264", true);

  await test.step("a decoder that claims support and then fails", async () => {
    await page.addInitScript(() => {
      VideoDecoder.prototype.configure = () => {
        throw new DOMException("No decoder", "NotSupportedError");
      };
    });
    await page.reload();
    await expectUpright(studio, "JPEG", true);
  });

  await page.addInitScript(() => Reflect.deleteProperty(window, "VideoDecoder"));
  await page.reload();
  await expectUpright(studio, "JPEG", true);
});

test("Android has Back, Home and Recents", async ({ studio, serve }) => {
  const standIns = installStandIns("pixel");
  await studio.open((await serve({ env: standIns.env })).url);
  for (const name of ["Back", "Home", "Recents"]) await studio.button(name).click();
  await expect
    .poll(() => standInDevice(standIns).buttons)
    .toEqual(["back", "home", "app-switcher"]);
});

test("a video outlasts a double click, and says where it is when the server ends", async ({
  studio,
  page,
  serve,
  pages,
}) => {
  const server = await serve({ device: `web:${pages.origin}/plain` });
  await studio.open(server.url);
  await studio.button("Record video").click();
  await studio.clickAgain("Stop video");
  await studio.click("pad");
  expect((await server.act("record", { action: "status" })).text).toContain("recording to");

  await server.stop();
  const notice = page.getByRole("alert");
  await expect(notice).toContainText("The video was interrupted");
  const path = (await notice.textContent())?.match(/\S+\.mp4/)?.[0];
  expect(readFileSync(`${path}`).toString("latin1", 4, 8)).toBe("ftyp");
});
