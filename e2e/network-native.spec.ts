// Requests, stubs and evaluation in the real-library app's native bundle, through Metro's proxy.

import { WebSocketServer } from "ws";
import { brief, placeOf } from "./react/lines.ts";
import { expect, test } from "./react/test.ts";
import { listen } from "./support/http.ts";
import { realAppFolder } from "./support/real-app.ts";

const XHR = `(url) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open("POST", url);
  request.onload = () => resolve([request.status, request.responseText]);
  request.onerror = () => resolve("error");
  request.send("a=1");
})`;

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: requests are explained, stubbed and cut`, async ({ nativeRealApp }) => {
    const { server, app } = await nativeRealApp(platform);
    const act = (name: string, input?: object) =>
      server.act(name, input).then(({ text }) => text, String);
    const run = (code: string, more?: object) => act("eval", { code, ...more });
    const client = brief(placeOf(realAppFolder, "src/lib/api.ts", "await fetch"));
    const site = await listen((_, response) => response.end("real"));
    const closed = await listen(() => {});
    closed.stop();
    /** One request by each of an app's three ways. */
    const askAll = (url: string) =>
      run(`const read = (answer) => answer.then(async (it) => [it.status, await it.text()], () => "error");
        [await read(fetch("${url}")), await read(module("expo/src/winter/fetch/index").fetch("${url}")),
          await (${XHR})("${url}")]`);

    await test.step("a failure comes with its body and its line", async () => {
      expect(await act("network")).toMatch(new RegExp(`GET /orders\\S* 200 \\d+ ms ${client}`));
      await act("tap", { label: "plus" });
      await act("wait", { label: "Place order", timeoutMs: 60_000 });
      const result = await act("tap", { label: "Place order" });
      expect(result).toContain(`POST /orders 422 {"error":"zip is required"} ${client}`);
      const whole = await act("network", { action: "get", id: /^r\d+/m.exec(result)?.[0] });
      expect(whole).toMatch(/authorization: Bearer ••••.*"delivery":"standard"/s);
      expect(await askAll(`${closed.url}/a`)).toMatch(/connection refused.*connection refused/s);
    });

    await test.step("each way is listed once, and can be stubbed or cut", async () => {
      const url = `${site.url}/three`;
      const thrice = (answer: string) => `[${answer}, ${answer}, ${answer}]`;
      expect(await askAll(url)).toContain(thrice('[200, "real"]'));
      expect((await act("network", { url })).split("\n")).toHaveLength(3);
      const stub = { action: "stub", url, status: 202, body: "stub", times: 3 };
      expect(await act("network", stub)).toContain("warning: after a native app starts or reloads");
      expect(await askAll(url)).toContain(thrice('[202, "stub"]'));
      await act("network", { action: "offline" });
      expect(await askAll(url)).toContain(thrice('"error"'));
      await act("network", { action: "online" });
      expect(await askAll(url)).toContain(thrice('[200, "real"]'));
    });

    await test.step("a socket's messages are listed", async () => {
      const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0 });
      sockets.on("connection", (socket) => socket.send("hello"));
      await new Promise((listening) => sockets.once("listening", listening));
      const { port } = sockets.address() as { port: number };
      await run(`const socket = new WebSocket("ws://127.0.0.1:${port}/chat");
        await new Promise((resolve) => socket.onmessage = resolve); socket.close()`);
      expect(await act("network")).toMatch(/WebSocket \/chat \w+, 1 message\b/);
      sockets.close();
    });

    await test.step("code reaches a store, and a loop is answered in time", async () => {
      const state = await run('module("account/session").useSession.getState()');
      expect(state).toContain('token: "••••"');
      const loop = "for (const end = Date.now() + 3000; Date.now() < end; );";
      expect(await run(loop, { timeoutMs: 1000 })).toMatch(/debugger cannot end it.*reload/s);
    });

    await test.step("a stub outlasts a reload", async () => {
      await act("network", { action: "stub", url: "*/sessions", status: 500, body: "{}" });
      app.reload();
      await act("wait", { label: "Continue as guest", timeoutMs: 60_000 });
      expect(await act("tap", { label: "Continue as guest" })).toContain("/sessions 500 (stubbed)");
    });
    site.stop();
  });
}
