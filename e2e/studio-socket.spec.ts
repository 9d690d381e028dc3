import { once } from "node:events";
import { openViewer } from "./studio/socket.ts";
import { expect, expectOnDevice, test } from "./studio/test.ts";
import { until } from "./support/process.ts";
import { installStandIns } from "./support/stand-ins.ts";

test("a client of the Node tool drives, inspects and sets the capture", async ({ demo }) => {
  await demo.act("app", { action: "reload" });
  const centreOf = async (label: string) => {
    const { data } = await demo.act<{ tappedAt: { x: number; y: number } }>("tap_by_label", {
      label,
    });
    return data.tappedAt;
  };
  const [field, plus] = [await centreOf("Your name"), await centreOf("+")];
  const [viewer, other] = [await openViewer(demo.socketUrl), await openViewer(demo.socketUrl)];
  expect((await until("a greeting", () => viewer.messages[0])).type).toBe("bridgeStatus");

  viewer.send({ type: "touch", action: "Down", x: `${plus.x}`, y: `${plus.y}` });
  viewer.send({ type: "touch", action: "UP", ...plus });
  viewer.send({ type: "touch", action: "tap", ...field });
  viewer.send({ type: "type", text: "Grüße" });
  viewer.send({ type: "key", keyCode: "40", direction: "Down" });
  await expectOnDevice(demo, "Hello, Grüße!");
  await expectOnDevice(demo, "Count: 2");

  viewer.send({ type: "inspect", ...plus, reqId: "a" });
  const result = await viewer.take("inspectResult");
  expect(result).toMatchObject({ reqId: "a", frame: { width: expect.any(Number) } });
  expect(JSON.stringify(result.stack)).toMatch(/Counter\.tsx","line0Based":\d+/);
  expect((await other.take("inspectResult")).stack).toEqual(result.stack);
  viewer.send({ type: "inspect", ...plus, reqId: 7, requestStack: false });
  expect(await viewer.take("inspectResult")).toEqual({
    type: "inspectResult",
    reqId: 7,
    frame: result.frame,
  });

  viewer.send({ type: "setCapture", fps: 500, quality: "40" });
  const changed = { config: { streamKind: "mjpeg", capture: { fps: 60, quality: 40 } } };
  expect(await viewer.take("configChanged")).toMatchObject(changed);
  expect(await other.take("configChanged")).toMatchObject(changed);
  viewer.send({ type: "setCapture", mode: "vhs" });
  expect(await viewer.take("configChanged")).toMatchObject({
    error: expect.stringContaining("vhs"),
  });
  viewer.send({ type: "setCapture", quality: 70 });

  viewer.send({ type: "swipe", x1: 0.5, y1: 0.8, x2: 0.5, y2: 0.2, duration: 0.2 });
  await expectOnDevice(demo, "above:");
  const known = ["bridgeStatus", "configChanged"];
  expect(other.messages.filter(({ type }) => !known.includes(type))).toEqual([]);
  expect(other.packets).toEqual([]);
  for (const { socket } of [viewer, other]) socket.close();
});

test("a malformed or refused message gets a clear error, and the socket stays up", async ({
  plain,
}) => {
  const viewer = await openViewer(plain.socketUrl);
  const refusal = async (text: string) => {
    viewer.socket.send(text);
    return (await viewer.take("error")).error.message;
  };
  expect(await refusal("{oops")).toContain("not understood");
  expect(await refusal('{"type":"touch","action":"tap","x":0.5}')).toContain("`y`");
  expect(await refusal('{"type":"button","button":"siri"}')).toMatch(/siri/i);
  expect(await refusal(JSON.stringify({ type: "type", text: "a".repeat(10_001) }))).toContain(
    "10000",
  );
  viewer.send({ type: "request", id: 3, request: { kind: "nonsense" } });
  expect(await viewer.take("reply")).toMatchObject({ id: 3, error: { code: "invalid" } });

  const MIB = 1024 * 1024;
  expect(await refusal('{"type":"big"}'.padEnd(MIB))).toContain("`big`");
  const closed = once(viewer.socket, "close");
  viewer.socket.on("error", () => {}).send(" ".repeat(MIB + 1));
  await closed;
  expect(await (await fetch(`${plain.url}/health`)).text()).toBe("ok");
});

test("a viewer that stops painting is sent no backlog", async ({ plain }) => {
  const [slow, keen] = [await openViewer(plain.socketUrl), await openViewer(plain.socketUrl)];
  keen.socket.on("message", (_, isBinary) => isBinary && keen.send({ type: "painted" }));
  for (const viewer of [slow, keen]) viewer.send({ type: "watch", frames: "jpeg" });
  await plain.act("tap_by_label", { label: "Note" });
  while (keen.packets.length < 8 || slow.packets.length < 3) await plain.act("type", { text: "x" });
  await plain.act("app", { action: "reload" });
  expect(slow.packets).toHaveLength(3);

  const seen = keen.packets.length;
  slow.send({ type: "painted" });
  const next = await until("a frame", () => slow.packets[3]);
  await until("the same frame", () => keen.packets.slice(seen - 1).some((it) => it.equals(next)));
  for (const { socket } of [slow, keen]) socket.close();
});

test("the simstream socket keeps its layout", async ({ serve }) => {
  const server = await serve({ env: installStandIns("iphone").env });
  const config = await (await fetch(`${server.url}/api/config`)).json();
  expect(config.streamKind).toBe("simstream");
  const { packets } = await openViewer(config.streamUrl);
  const key = await until("a key frame", () => packets.find((packet) => packet[0] === 2));
  const header = packets.slice(0, packets.indexOf(key)).find((packet) => packet[0] === 1);
  expect(Number(header?.readUInt32LE(1)) / Number(header?.readUInt32LE(5))).toBeCloseTo(
    402 / 874,
    1,
  );
  expect(header?.[9], "the avcC record's version").toBe(1);
  expect(key.readUInt32BE(9), "the first NAL unit's length").toBeLessThanOrEqual(key.length - 13);
});
