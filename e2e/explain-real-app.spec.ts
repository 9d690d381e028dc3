// `sim_explain` and routes on the app that is built with common libraries and the React Compiler.
// The scripts that look for its planted bugs know only the symptom, and have three calls.

import { codeAt, explain, tapAndExplain, under } from "./react/explaining.ts";
import { brief, placeOf, snapshot } from "./react/lines.ts";
import { expect, test } from "./react/test.ts";
import type { Server } from "./support/product.ts";
import { realAppFolder } from "./support/real-app.ts";

const SET_AT = /; set at (\S+:\d+)/;

const at = (file: string, text: string) => brief(placeOf(realAppFolder, `src/${file}`, text));

/** "Reorder does nothing." */
async function findWhyReorderDoesNothing(server: Server): Promise<void> {
  const lines = await tapAndExplain(server, { label: "Reorder", near: "Nuts" });
  const [cause, ...others] = under("unseen by React", lines);
  expect(await codeAt(server, cause, SET_AT)).toContain("parts.push(name)");

  const hook = at("stock/reorder-count.tsx", "const parts");
  expect(cause).toBe(
    `ReorderCount parts (useReorders ${hook}) was mutated in place: [] → ["Nuts"]; set at stock/${at("stock/store.ts", "setState")}`,
  );
  expect(others).toEqual([]);
  expect(under("handler", lines)).toEqual([
    `order ${at("stock/part-row.tsx", "function order")}, the onPress of <Button> ${at("stock/part-row.tsx", "<Button")}`,
  ]);
}

/** "This screen keeps the phone busy." */
async function findWhyStockIsBusy(server: Server): Promise<void> {
  const lines = await explain(server, { durationMs: 2_000 });
  const [cause] = under("state", lines);
  expect(await codeAt(server, cause, SET_AT)).toContain("setInterval(");

  expect(cause).toContain(`; set at ${at("stock/part-list.tsx", "setInterval")}`);
  const ticks = Number(cause?.match(/\((\d+) changes\)/)?.[1] ?? cause?.match(/→/g)?.length);
  // The compiler spares each row's button, whose props do not depend on the time.
  expect(under("render", lines)).toEqual([
    `PartRow ${at("stock/part-row.tsx", "function PartRow")} ×${8 * ticks} (8 instances) for prop now; it drew nothing new`,
    `PartList ${at("stock/part-list.tsx", "function PartList")} ×${ticks} for its state; it drew nothing new`,
  ]);
}

async function checkOrders(server: Server): Promise<void> {
  expect(await snapshot(server)).toMatch(/^.* · \/ · \d+x\d+ portrait\n/);

  await test.step("a store's change reaches one row", async () => {
    const lines = await tapAndExplain(server, { label: "checkbox", near: "Order 2" });
    const row = (text: string) => at("orders/order-row.tsx", text);
    expect(under("handler", lines)).toEqual([
      `pack ${row("function pack")}, the onPress of <Checkbox.Android> ${row("<Checkbox")}`,
    ]);
    expect(under("state", lines)).toEqual([
      `OrderRow packed (useOrderList ${row("const packed")}): false → true; set at orders/${at("orders/store.ts", "updateOrderList(({")}`,
    ]);
    expect(under("render", lines)).toEqual([
      `OrderRow ${row("function OrderRow")} ×1 for its state`,
    ]);
    expect(under("unseen by React", lines)).toEqual([]);
  });

  await test.step("a result names the new route", async () => {
    const { text } = await server.act("tap", { label: "plus" });
    expect(text).toMatch(/ · \/new-order · |^route: \/ → \/new-order$/m);
    expect(under("mounted", await explain(server))[0]).toContain("NewOrder");
  });

  await test.step("a request, and the state that its answer set", async () => {
    const lines = await tapAndExplain(server, { label: "Place order" });
    expect(under("handler", lines)[0]).toContain(
      `place ${at("app/new-order.tsx", "function place")}`,
    );
    expect(under("request", lines)).toEqual([expect.stringMatching(/^r\d+ POST \S*\/orders 422 /)]);
    expect(under("state", lines)[0]).toMatch(
      /^NewOrder useMutation .*\.error null → Error: zip is/,
    );
  });
}

test.describe("web", () => {
  test("a store that is mutated in place", async ({ realApp, serve }) => {
    const server = await serve({ device: `${realApp.device}/stock` });
    await server.act("wait", { label: "Nuts", timeoutMs: 120_000 });
    await findWhyReorderDoesNothing(server);
  });

  test("a timer that renders every row", async ({ realApp, serve }) => {
    const server = await serve({ device: `${realApp.device}/stock` });
    await server.act("wait", { label: "Nuts", timeoutMs: 120_000 });
    await findWhyStockIsBusy(server);
  });

  test("signing in, and an order", async ({ realApp, serve }) => {
    const server = await serve({ device: `${realApp.device}/sign-in` });
    await server.act("wait", { label: "Continue as guest", timeoutMs: 120_000 });
    await server.act("fill", { label: "Email", text: "kim@example.com" });
    await server.act("fill", { label: "Password", text: "not the one" });
    await server.act("tap", { id: "sign-in" });
    const refusal = JSON.stringify(await server.act("explain"));
    expect(refusal).toContain("kim@example.com");
    expect(refusal).not.toContain("not the");

    await server.act("tap", { label: "Continue as guest" });
    await server.act("wait", { label: "Order 1", timeoutMs: 120_000 });
    expect(under("request", await explain(server))[0]).toMatch(/^r\d+ POST \/sessions 201 /);
    await checkOrders(server);
  });
});

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: an order, and both planted bugs`, async ({ nativeRealApp }) => {
    const { server } = await nativeRealApp(platform);
    await checkOrders(server);
    await server.act("eval", { code: 'module("expo-router").router.replace("/stock")' });
    await server.act("wait", { label: "Nuts" });
    await findWhyReorderDoesNothing(server);
    await findWhyStockIsBusy(server);
  });
}
