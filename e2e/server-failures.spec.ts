// Whatever goes wrong, the error is clear, the server stays up, and nothing is left running.

import { serveCounterPage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { descendants, survivors, until } from "./support/process.ts";
import { cli, type Server } from "./support/product.ts";
import { patchStandIns, simulatorWithout } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const COUNT = { label: "+" };

async function expectUp(server: Server): Promise<void> {
  expect(await (await fetch(`${server.url}/health`)).text()).toBe("ok");
}

test("without axe, the error says how to install it", async ({ serve }) => {
  const server = await serve({ env: simulatorWithout("axe", "idb_companion").env });
  await expect(server.act("tap", COUNT)).rejects.toThrow(/"unsupported".*brew install.*axe/);
  await expectUp(server);
});

test("with no device it waits, and picks up one that boots", async ({ serve }) => {
  const standIns = simulatorWithout("idb_companion");
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
  const server = await serve({ env: standIns.env });
  await expect(server.act("tap", COUNT)).rejects.toThrow(/no device is booted.*iPhone/);
  const tree = await fetch(`${server.url}/api/tree`);
  expect([tree.status, await tree.text()]).toEqual([503, expect.stringContaining("no device")]);

  patchStandIns(standIns, { devices: { 0: { booted: true } } });
  expect((await server.act("tap", COUNT)).text).toContain("Count: 1");
});

test("a chosen port that is busy fails, and its holder is unharmed", async ({ serve }) => {
  const holder = await serve();
  const { port } = new URL(holder.url);
  const refused = { status: 1, stdout: "", stderr: expect.stringContaining(`${port} is already`) };
  expect(await cli(["--no-open", "--port", port])).toEqual(refused);
  expect(await cli(["start", "--no-open"], { env: { PORT: port } })).toEqual(refused);
  await expectUp(holder);
});

test("a child that dies is a failure, and the next call works", async ({ serve }) => {
  const standIns = simulatorWithout("idb_companion");
  const server = await serve({ env: standIns.env });
  await server.act("snapshot");
  patchStandIns(standIns, { faults: { die: ["axe tap", "axe touch", "axe batch"] } });
  await expect(server.act("tap", COUNT)).rejects.toThrow(/"failed".*axe/);
  patchStandIns(standIns, { faults: { die: [] } });
  expect((await server.act("tap", COUNT)).text).toContain("Count: 1");
});

test("a child that hangs is stopped at its deadline", async ({ serve }) => {
  const standIns = simulatorWithout("idb_companion");
  const server = await serve({ env: standIns.env });
  await server.act("snapshot");
  patchStandIns(standIns, { faults: { hang: ["axe describe-ui"] } });
  const read = expect(server.act("snapshot")).rejects.toThrow(/"timeout".*describe-ui/);
  const hung = await until("the read", () =>
    descendants(server.pid).find(({ command }) => command.includes("describe-ui")),
  );
  await expectUp(server);
  await read;
  await expect.poll(() => survivors([hung])).toEqual([]);
  patchStandIns(standIns, { faults: { hang: [] } });
  expect((await server.act("snapshot")).text).toContain("Count: 0");
});

test("Chrome is started again after it dies", async ({ serve }) => {
  const server = await serve({ device: (await serveCounterPage()).device });
  await server.act("tap", COUNT);
  const chrome = descendants(server.pid).find(({ command }) => command.includes("debugging-pipe"));
  process.kill(Number(chrome?.pid), "SIGKILL");
  const snapshot = () => server.act("snapshot").then(({ text }) => text, String);
  await expect.poll(snapshot).toContain("Count: 0");
});

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  test(`${signal} leaves no child, and no server to be found`, async ({ serve }) => {
    const env = { ...simulatorWithout("idb_companion").env, HOME: temporaryFolder() };
    const server = await serve({ env });
    const stream = await fetch(`${server.url}/stream.mjpeg`);
    await stream.body?.getReader().read();
    await server.act("snapshot", { device: (await serveCounterPage()).device });
    const children = await until("a stream and a browser", () => {
      const all = descendants(server.pid);
      const has = (words: string) => all.some(({ command }) => command.includes(words));
      return has("stream-video") && has("debugging-pipe") ? all : undefined;
    });
    expect((await cli(["status"], { env })).stdout).toContain(server.url);

    expect(await server.stop(signal)).toBe(signal === "SIGINT" ? 0 : null);
    await expect.poll(() => survivors(children)).toEqual([]);
    expect((await cli(["status"], { env })).status).toBe(1);
  });
}
