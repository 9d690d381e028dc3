// How often each control is chosen, so that the walk reaches every screen and stays longest
// among the recycled rows.

import type { Control } from "./controls.ts";
import type { Random } from "./random.ts";

/** By handler, however many controls share it. The rest weigh 1. */
const HANDLERS: Record<string, number> = {
  "change setting": 4,
  "close new order": 2,
  "close sheet": 3,
  "open drawer": 0.7,
  "open tab": 1.5,
  "start order": 0.7,
  "toggle follow": 3,
  "toggle packed": 3,
  "toggle task": 3,
};
const WAYS_TO_THE_ORDERS = ["open tab(index)", "follow link(shop)"];

export function pickControl<Item extends Control>(random: Random, controls: Item[]) {
  const hasTabs = controls.some(({ role }) => role === "tab");
  return random.pick(controls, ({ handler: { name }, key }) => {
    if (name === "open drawer" && !hasTabs) return 2;
    const peers = controls.filter(({ handler }) => handler.name === name).length;
    return ((HANDLERS[name] ?? 1) / peers) * (WAYS_TO_THE_ORDERS.includes(key) ? 2 : 1);
  });
}
