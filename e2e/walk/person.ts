// What a person does in the studio: clicks, the wheel and the keyboard, as a viewer's messages.

import type { ViewerMessage } from "../../web/src/generated/protocol.ts";
import { isPlain } from "./controls.ts";
import type { Situation } from "./move.ts";
import type { Page, Place } from "./probe.ts";
import { CODE_LABEL } from "./truth.ts";
import { pickControl } from "./weights.ts";

/** The app comes to rest between two bursts. */
export type Bursts = ViewerMessage[][];
export type PersonPlanner = (situation: Situation) => Bursts | undefined;

const [CONTROL, SHIFT] = [224, 225];
export const KEYS = { a: 4, backspace: 42, home: 74, delete: 76, end: 77, right: 79, left: 80 };

export const key = (keyCode: number, ...modifiers: number[]): ViewerMessage => ({
  type: "key",
  keyCode,
  modifiers,
});
export const type = (text: string): ViewerMessage => ({ type: "type", text });

export function clickAt({ x, y }: Pick<Place, "x" | "y">, page: Page): ViewerMessage[] {
  const at = { x: x / page.width, y: y / page.height };
  return (["down", "up"] as const).map((action) => ({ type: "touch", action, ...at }));
}

export const click: PersonPlanner = ({ truth: { controls, page }, random }) => {
  const control = pickControl(random, controls.filter(isPlain));
  return control && [clickAt(control, page)];
};

export const wheel: PersonPlanner = ({ truth: { page, layer }, random }) => {
  const list = page.scrollers.find(({ axis }) => axis === "y");
  if (layer || !list) return undefined;
  const isDown = list.offset === 0 || random.chance(0.7);
  const screens = 0.1 + random.next() * 1.4;
  return [[{ type: "wheel", x: 0.5, y: 0.55, dx: 0, dy: isDown ? screens : -screens }]];
};

const EDITS = [
  [type("1")],
  [type("Ki"), type("m")],
  [key(KEYS.backspace)],
  [key(KEYS.a, CONTROL), type("2")],
  [key(KEYS.a, CONTROL), key(KEYS.backspace)],
  [key(KEYS.home), type("3")],
  [key(KEYS.home), key(KEYS.delete)],
  [key(KEYS.end)],
  [key(KEYS.left), type("4")],
  [key(KEYS.right)],
  [key(KEYS.left, SHIFT), type("5")],
];

export const edit: PersonPlanner = ({ truth: { fields, page }, random }) => {
  const field = random.pick(fields.filter((it) => isPlain(it) && it.label !== CODE_LABEL));
  if (!field) return undefined;
  const edits = Array.from({ length: 4 }, () => random.pick(EDITS) ?? []).flat();
  // Most text in the search would leave no orders to walk among.
  const isSearch = field.label === "Search orders";
  const last = isSearch ? [key(KEYS.a, CONTROL), type("1"), key(KEYS.home), type("r ")] : [];
  const isKept = !isSearch || random.chance(0.7);
  return [clickAt(field, page), [...edits, ...(isKept ? last : [])]];
};
