// Requests, stubs and evaluation on a page of our own, whose API is on another origin.

import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { listen } from "./support/http.ts";
import { servePage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { test as base, expect } from "./support/test.ts";

const PAGE = (api: string) => `<!doctype html><p id="out"></p><script>
API = "${api}";
ask = (path, init) => fetch(API + path, init).then(
  async (answer) => answer.status + " " + await answer.text(), (error) => error.name);
xhr = (path, prepare) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open("POST", API + path);
  for (const type of ["error", "timeout", "abort"]) request["on" + type] = () => resolve(type);
  request.onload = () => resolve([request.status, request.response]);
  prepare?.(request);
  request.send("a=1");
});
ask("/first").then((answer) => out.textContent = "first: " + answer);
</script>`;

/** Ten events a second, for as long as anyone listens. */
function stream(response: ServerResponse, onClose: (count: number) => void): void {
  let count = 0;
  const timer = setInterval(() => response.write(`${++count}`), 100);
  response.on("close", () => {
    clearInterval(timer);
    onClose(count);
  });
}

interface App {
  /** The paths that the API has been asked for. */
  asked: string[];
  project: string;
  /** The text of the result, or of the error. */
  run(code: string, more?: object): Promise<string>;
  network(input?: object): Promise<string>;
  act(name: string, input?: object): Promise<string>;
}

const test = base.extend<{ app: App }>({
  app: async ({ serve, connect }, use) => {
    const asked: string[] = [];
    const api = createServer(async (request, response) => {
      const [{ url = "" }, body] = [request, await text(request)];
      asked.push(url);
      if (url !== "/private") response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", "*, authorization");
      if (request.method === "OPTIONS") response.end();
      else if (url === "/logo.png") response.setHeader("content-type", "image/png").end();
      else if (url === "/events") stream(response, (count) => asked.push(`closed after ${count}`));
      else if (url === "/big") response.end("x".repeat(2_000_000));
      else if (url === "/count") response.end(`${asked.filter((path) => path === url).length}`);
      else if (url.startsWith("/echo")) response.end(body);
      else if (url !== "/never") response.end("real");
    });
    const sockets = new WebSocketServer({ server: api });
    sockets.on("connection", (socket) =>
      socket.on("message", (data) => socket.send(`re: ${data}`)),
    );
    await new Promise<void>((resolve) => api.listen(0, "127.0.0.1", resolve));
    const page = await servePage(PAGE(`http://127.0.0.1:${(api.address() as AddressInfo).port}`));
    const project = temporaryFolder();
    const agent = await connect({ server: await serve({ device: page.device, project }) });
    const act = async (name: string, input?: object) =>
      (await agent.attempt(`sim_${name}`, input)).text;
    await agent.call("sim_wait", { label: "first: 200 real" });
    const run = (code: string, more?: object) => act("eval", { code, ...more });
    await use({ asked, project, run, act, network: (input) => act("network", input) });
    page.close();
    for (const socket of sockets.clients) socket.terminate();
    api.close().closeAllConnections();
  },
});

test("each way to fail says its cause, and bodies are cut with a note", async ({ app }) => {
  const closed = await listen(() => {});
  closed.stop();
  const failures: [code: string, line: RegExp][] = [
    [
      'ask("/private")',
      /^r\d+ GET http\S+\/private refused by CORS \(MissingAllowOriginHeader\)$/m,
    ],
    ['xhr("/private")', /^r\d+ POST http\S+\/private refused by CORS/m],
    [`fetch("${closed.url}/a").catch(() => {})`, /^r\d+ GET \S+\/a connection refused$/m],
    ['ask("/never", { signal: AbortSignal.timeout(50) })', /^r\d+ GET \S+\/never timed out$/m],
    ['xhr("/never", (it) => it.timeout = 50)', /^r\d+ POST \S+\/never timed out$/m],
  ];
  for (const [code, line] of failures) expect(await app.run(code), code).toMatch(line);
  expect(await app.run('fetch(API + "/private")')).toMatch(/the code threw.*refused by CORS/s);
  expect(await app.run('ask("/never", { signal: AbortSignal.abort() })')).toBe('"AbortError"');

  await app.run('(await ask("/big")).length; ask("/logo.png")');
  const list = await app.network();
  expect(list).toMatch(/^r1 GET \/first 200 \d+ ms$/m);
  expect(list).not.toContain("logo");
  const [, id] = /^(r\d+) GET \/big/m.exec(list) ?? [];
  const whole = await app.network({ action: "get", id });
  expect(whole).toContain("response body (cut after 8000 bytes):");
  expect(whole.length).toBeLessThan(9_000);
});

test("stubs answer both kinds of request, count their turns and outlast a reload", async ({
  app,
}) => {
  const stub = (input: object) => app.network({ action: "stub", ...input });
  await stub({ url: "*/first", status: 503, body: { error: "down" } });
  await stub({ url: "*/private", method: "post", body: '{"a":1}', times: 2 });
  await stub({ url: "*/lost", status: 0 });
  await stub({ url: "*/slow", delayMs: 300 });
  app.asked.length = 0;

  const reloaded = await app.act("app", { action: "reload" });
  expect(reloaded).toContain('first: 503 {\\"error\\":\\"down\\"}');
  expect(reloaded).toMatch(/^r2 GET \/first 503 \(stubbed\) \{"error":"down"\}$/m);
  expect(await app.act("snapshot")).toMatch(/^network: stub \*\/slow after 300 ms; .*1 more$/m);
  const preflighted = '{ method: "POST", headers: { authorization: "x" } }';
  expect(await app.run(`ask("/private", ${preflighted})`)).toMatch(/^"200 \{/);
  expect(await app.run('xhr("/private", (it) => it.responseType = "json")')).toMatch(
    /^\[200, \{a: 1\}\]/,
  );
  expect(await app.run('Promise.all([ask("/lost"), xhr("/lost")])')).toMatch(
    /^\["TypeError", "error"\]\n.*connection dropped/,
  );
  expect(await app.run('xhr("/slow", (it) => it.timeout = 50)')).toMatch(/^"timeout"/);
  expect(await app.run('xhr("/slow", (it) => setTimeout(() => it.abort()))')).toMatch(/^"abort"/);
  expect(app.asked).toEqual([]);

  const order = 'Promise.race([ask("/slow").then(() => "slow"), ask("/other")])';
  expect(await app.run(order)).toMatch(/^"200 real"/);
  expect(await app.run('xhr("/private")'), "its turns are used up").toMatch(/^"error"/);
  expect(await stub({ url: "/orders", status: 500 })).toContain('Use "*/orders*"');
  expect(await app.network({ action: "clear" })).toBe("cleared 3");
  expect(await app.act("app", { action: "reload" })).not.toContain("network:");
  expect(await app.act("snapshot")).toContain("first: 200 real");
});

test("a socket's messages are listed, and offline cuts it with all else", async ({ app }) => {
  await app.run(`socket = new WebSocket(API.replace("http", "ws") + "/chat");
    socket.onopen = () => socket.send('{"token":"abc123"}');
    closed_ = new Promise((resolve) => socket.onclose = resolve);
    await new Promise((resolve) => socket.onmessage = resolve)`);
  expect(await app.network()).toMatch(/^r2 WebSocket \/chat open, 2 messages$/m);
  expect(await app.network({ action: "get", id: "r2" })).toContain(
    'sent: {"token":"••••"}\nreceived: re: {"token":"••••"}',
  );

  await app.network({ action: "offline" });
  app.asked.length = 0;
  const probe = '[navigator.onLine, await ask("/a.js"), await xhr("/a")]';
  const offline = await app.run(`await closed_; ${probe}`);
  expect(offline).toMatch(/^\[false, "TypeError", "error"\]\n.*\/a offline.*\nnetwork: offline$/s);
  expect(await app.act("app", { action: "reload" })).toContain("first: TypeError");
  expect(app.asked).toEqual([]);
  await app.network({ action: "online" });
  expect(await app.run(probe)).toBe('[true, "200 real", [200, "real"]]');
});

test("a HAR file replays in order, ignores credentials, and replaces no other file", async ({
  app,
}) => {
  const signIn = (name: string, password: string) =>
    `ask("/echo?api_key=${password}", { method: "POST", body: JSON.stringify({ at: Date.now(), name: "${name}", password: "${password}" }) })`;
  await app.run(
    `await ask("/count"); await ask("/count"); await ask("/big"); ${signIn("kim", "first-secret")}`,
  );
  expect(await app.network({ action: "save", path: "a.har" })).toMatch(
    /^saved 4 .*\nwarning: left out r4/,
  );
  const saved = readFileSync(join(app.project, "a.har"), "utf8");
  expect(saved).not.toContain("first-secret");

  const theirs = `\ufeff${saved.replace('"agent-simulator"', '"WebInspector"').replaceAll("\n", "\r\n")}`;
  writeFileSync(join(app.project, "b.har"), theirs);
  writeFileSync(join(app.project, "c.har"), "{}");
  for (const [action, path, refusal] of [
    ["save", "b.har", "was not saved by agent-simulator"],
    ["save", "../a.har", "is outside the project"],
    ["save", "package.json", "does not end in .har"],
    ["replay", "c.har", "is not a HAR file"],
    ["replay", "d.har", "cannot be read"],
  ]) {
    expect(await app.network({ action, path })).toContain(refusal);
  }

  await app.network({ action: "replay", path: "b.har" });
  app.asked.length = 0;
  const counts = '[await ask("/count"), await ask("/count"), await ask("/count")]';
  expect(await app.run(counts)).toMatch(/^\["200 1", "200 2", "200 2"\]/);
  expect(await app.run(signIn("kim", "another"))).toMatch(/^"200 .*kim/);
  expect(await app.run(signIn("ada", "another"))).toContain("only with another request body");
  expect(await app.run('ask("/new")')).toContain("not in b.har");
  expect(app.asked).toEqual([]);
});

test("code gives its last value, bounded, and cannot hang the page", async ({ app }) => {
  for (const [code, value] of [
    ["{ a: 1, b: [new Map([[1, new Set([2n])]])] }", "{a: 1, b: [Map {1 => Set [2n]}]}"],
    ["const a = await Promise.resolve(2); // two\na * 21;", "42"],
    ["let a = 0\nif (a)\na = 1", "undefined"],
    ["const a = { get b() { throw 1 } }; a.a = a; return a", "{b: [getter], a: [circular]}"],
    ["out.textContent = 'new'; 1", expect.stringMatching(/^1\n.*"new"/)],
    ["1 +", expect.stringContaining("the code threw SyntaxError")],
    ["Promise.reject({ code: 7 })", expect.stringContaining("the code threw {code: 7}")],
    ['module("a.ts")', expect.stringContaining("needs a development bundle from Metro")],
  ] as [string, unknown][]) {
    expect(await app.run(code), code).toEqual(value);
  }
  const huge = await app.run("Array.from({ length: 1e6 }, (_, id) => ({ id }))");
  expect(huge).toMatch(/^\[\{id: 0\}, .{7000,9000}… \d+ more\]$/);
  expect(await app.run("new Promise(() => {})", { timeoutMs: 200 })).toContain("had not settled");
  for (const loop of ["for (;;);", "for (;;) await 0"]) {
    expect(await app.run(loop, { timeoutMs: 200 }), loop).toContain("was ended");
    expect(await app.run("out.textContent")).toBe('"new"');
  }
});

test("a logged object is readable, and is shown as it was at the time", async ({ app }) => {
  await app.run(`const state = { request: { body: { items: [{ id: 1 }] }, accessToken: "abc123" } };
    console.log("before", state); state.request = null; console.table(state.request ?? { rows: [[1]] });
    setTimeout(() => { throw { code: { of: 7 } } })`);
  await expect
    .poll(() => app.act("logs"))
    .toContain(
      [
        'console info: before {request: {body: {items: [{id: 1}]}, accessToken: "••••"}}',
        "console info: {rows: [[1]]}",
        "console error: Uncaught {code: {of: 7}}",
      ].join("\n"),
    );
});

test("a token in a link is masked, and the manual's commands work", async ({ serve }) => {
  const page = await servePage('<script>fetch("/data")</script>');
  const server = await serve({ device: page.device });
  const opened = await server.cli("app", "open", "--url", `${page.url}/?token=Link0123456789`);
  expect(opened.stdout).toContain("?token=••••");
  expect((await server.cli("network")).stdout).toMatch(/^r1 GET \/data 200/);
  expect((await server.cli("network", "get", "--id", "r1")).stdout).toContain("response body:");
  page.close();
});

test("an app that cancels a stream closes its connection", async ({ app }) => {
  const code = `const reader = (await fetch(API + "/events")).body.getReader();
    await reader.read(); await reader.cancel(); "cancelled"`;
  expect(await app.run(code, { timeoutMs: 8_000 })).toBe('"cancelled"');
  await expect.poll(() => app.asked.at(-1)).toContain("closed");
  // A copy that nobody cancels is read for a hundred.
  expect(Number(app.asked.at(-1)?.split(" ").pop())).toBeLessThan(90);
});
