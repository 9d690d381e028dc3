import { boxOf, type Studio } from "./studio/studio.ts";
import { expect, expectOnDevice, test } from "./studio/test.ts";

test("a person taps, types and sees the count and the greeting change", async ({ app, page }) => {
  await app.click("increment");
  await expect(app.row("Count: 1")).toBeVisible();
  await app.click("name");
  await page.keyboard.type("hello agent");
  await page.keyboard.press("Enter");
  await expect(app.row("Hello, hello agent!")).toBeVisible();

  await test.step("the wheel scrolls the list", async () => {
    const before = await app.centreOf("Row 1");
    await page.mouse.move(before.x, before.y);
    await page.mouse.wheel(0, 120);
    await expect.poll(async () => (await app.centreOf("Row 1")).y).toBeLessThan(before.y - 60);
  });
});

test("letters, IME and paste reach the device, and only Alt+I inspects meanwhile", async ({
  studio,
  page,
  plain,
  context,
}) => {
  await studio.open(plain.url);
  const expectMode = (mode: string) => expect(studio.screen).toHaveAttribute("data-mode", mode);
  await page.keyboard.press("i");
  await expectMode("inspect");
  await page.keyboard.press("Escape");
  await expectMode("drive");

  await studio.click("note");
  await expect(studio.statusBar).toContainText("Alt I Inspect");
  await page.keyboard.type("this is it!");
  await page.keyboard.press("Backspace");
  await expectOnDevice(plain, '="this is it"');
  await expectMode("drive");
  await page.keyboard.press("Alt+i");
  await expectMode("inspect");
  await page.keyboard.press("i");
  await expectMode("drive");

  const cdp = await context.newCDPSession(page);
  await cdp.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  await cdp.send("Input.insertText", { text: "你好" });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText(" Grüße"));
  await page.keyboard.press("ControlOrMeta+v");
  await expectOnDevice(plain, '="this is it你好 Grüße"');

  await page.keyboard.press("Shift+Escape");
  await page.keyboard.press("i");
  await expectMode("inspect");
});

test("the finger follows the mouse: drag, long press and pinch", async ({
  studio,
  page,
  plain,
}) => {
  await studio.open(plain.url);
  const pad = await studio.centreOf("pad");
  const press = async (offset = 0) => {
    await page.mouse.move(pad.x, pad.y + offset);
    await page.mouse.down();
  };
  await expect(studio.screen).toHaveCSS("cursor", /^url\(.*circle/);

  await test.step("a drag is live, and survives leaving the picture", async () => {
    await studio.expectPulse("person", press);
    await page.mouse.move(5, pad.y + 80, { steps: 4 });
    await expectOnDevice(plain, "drag down");
    await page.mouse.up();
    await expectOnDevice(plain, "drag up");
  });

  await press();
  await expectOnDevice(plain, "holding");
  await page.mouse.up();
  await expectOnDevice(plain, "hold up");

  await page.keyboard.down("Alt");
  await page.mouse.move(pad.x, pad.y);
  const near = await studio.at(0.4, 0.5);
  await page.mouse.move(near.x, near.y);
  await page.mouse.down();
  await page.mouse.move(near.x - 50, near.y, { steps: 3 });
  await page.mouse.up();
  await page.keyboard.up("Alt");
  await expectOnDevice(plain, "pinch up");

  await test.step("a viewer that leaves mid-drag lifts its finger", async () => {
    await press();
    await page.mouse.move(pad.x, pad.y + 60, { steps: 2 });
    await expectOnDevice(plain, "drag down");
    await page.close();
    await expectOnDevice(plain, "drag up");
  });
});

async function expectFits(studio: Studio, aspect: number): Promise<void> {
  await expect(async () => {
    const [screen, stage] = [
      await boxOf(studio.screen),
      await boxOf(studio.page.getByRole("main")),
    ];
    expect(screen.width / screen.height).toBeCloseTo(aspect, 1);
    const margins = [stage.width - screen.width, stage.height - screen.height];
    expect(Math.min(...margins)).toBeGreaterThan(0);
    expect(Math.min(...margins)).toBeLessThan(48);
  }).toPass({ timeout: 60_000 });
}

test.describe("on a dense display", () => {
  test.use({ deviceScaleFactor: 2 });

  test("the picture fits at any preset or orientation, and is sharp at rest", async ({
    studio,
    page,
    plain,
  }) => {
    await studio.open(plain.url);
    await studio.button(/^Quality/).click();
    await page.getByRole("radio", { name: "Eco" }).click();
    await expect(studio.button("Quality: Eco")).toBeVisible();
    await page.keyboard.press("Escape");
    await studio.click("pad");
    await expectFits(studio, 402 / 874);
    const { width } = await boxOf(studio.screen);
    await expect.poll(async () => (await studio.picture()).width / (width * 2)).toBeCloseTo(1, 1);

    await studio.button("Rotate").click();
    await expectFits(studio, 874 / 402);
    await studio.button("Rotate").click();
    await expectFits(studio, 402 / 874);
    await studio.button(/^Quality/).click();
    await page.getByRole("radio", { name: "Fluid" }).click();
    await expect(studio.button("Quality: Fluid")).toBeVisible();
  });
});

test("/classic is the canvas and the hardware buttons alone", async ({ studio, page, plain }) => {
  await page.goto(`${plain.url}/classic`);
  await expectFits(studio, 402 / 874);
  const names = await page.getByRole("button").evaluateAll((all) => all.map((it) => it.ariaLabel));
  expect(names).toEqual(["Back", "Home", "App switcher", "Lock", "Rotate"]);
  const { x, y } = await studio.at(0.5, 0.4);
  await page.mouse.click(x, y);
  await expectOnDevice(plain, "tap up");
});
