// What React adds to iOS's and Android's trees, with a component kit on the real Fabric renderer.

import { brief, lineWith, placeOf, snapshot } from "./react/lines.ts";
import { standInPhone } from "./react/native.ts";
import { expect, test } from "./react/test.ts";
import { refOf } from "./support/driving.ts";

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: a kit's lines, states, icons and secrets`, async ({
    project,
    launch,
    serve,
  }) => {
    const phone = standInPhone(platform);
    await launch(phone, await project.bundle("kit", platform));
    const server = await serve({ env: { ...phone.env, HOME: project.home } });
    await expect.poll(() => snapshot(server)).toContain("Showcase.tsx:");
    const screen = await snapshot(server);
    const at = (tag: string, file = "Showcase") =>
      brief(placeOf(project.app, `src/kit/${file}.tsx`, tag));

    await test.step("each names the line that uses it", () => {
      const uses = {
        '"Welcome"': at("<Caption tx"),
        '"Language"': at("<Action labelTx"),
        '"SEND"': at('<Action label="Send"'),
        " switch ": at("<Toggle"),
        '"Some"': at('<Tick label="Some"'),
        '"Gold"': at("<Plan"),
        '"COMPARE"': at("<Action", "parts"),
        "#pin": at("<Password"),
        '"Day"': at("<Choices"),
        '"Week"': at("<Choices"),
        "3 unread": at("<Tab"),
        '"Parcel"': at("<Text>{item"),
        "icon:trash": at('<IconAction icon="trash"'),
      };
      const named = Object.keys(uses).map((it) => [it, lineWith(screen, it).split(" ").at(-1)]);
      expect.soft(Object.fromEntries(named)).toEqual(uses);
    });

    await test.step("state comes from props, and stays with its own control", async () => {
      expect.soft(lineWith(screen, '"All"')).toMatch(/checkbox .*\bmixed\b/);
      expect.soft(lineWith(screen, '"Some"')).toMatch(/checkbox .*\bon\b/);
      expect.soft(lineWith(screen, '"Unknown"')).not.toMatch(/\b(on|off)\b/);
      expect.soft(lineWith(screen, '"COMPARE"')).not.toMatch(/selected|busy/);
      expect.soft(lineWith(screen, '"Day"')).toContain("selected");
      expect.soft(lineWith(screen, '"SEND"')).not.toContain("busy");
      expect(lineWith(screen, " switch ")).toMatch(/\boff\b/);

      await server.act("tap", { ref: refOf(screen, " switch ") });
      const after = await snapshot(server);
      expect(lineWith(after, " switch ")).toMatch(/\bon\b/);
      expect.soft(lineWith(after, '"SEND"')).toContain("busy");
    });

    await test.step("a text drawn under another label is found", async () => {
      expect((await server.act("wait", { label: "Inbox" })).text).toMatch(/Inbox|3 unread/);
    });

    await test.step("a revealed field stays secret", async () => {
      await server.act("tap", { ref: refOf(screen, "icon:eye") });
      await server.act("wait", { label: "Revealed" });
      expect(lineWith(await snapshot(server), "#pin")).toContain("securefield");
      const tree = (await server.act("tree")).text;
      expect(tree).toContain("••••");
      expect(tree).not.toContain('"4821"');
      expect((await server.act("inspect", { id: "pin" })).text).not.toContain('"4821"');
    });

    await test.step("a cell that takes another item makes its refs stale", async () => {
      const ref = refOf(await snapshot(server), "icon:trash");
      await server.act("tap", { ref });
      await expect(server.act("tap", { ref })).rejects.toThrow("stale_ref");
    });
  });
}
