// Lists what is on show: components and hosts, depth first, without hidden screens.

import {
  descend,
  type Fiber,
  idOf,
  isComponent,
  isHost,
  nameOf,
  ownerOf,
  propsOf,
  Tag,
} from "./fiber";
import { type Box, MAX_COMPONENTS, Role, type Row } from "./protocol";
import type { HostTraits, Renderer } from "./renderer";
import { stackOf } from "./stacks";
import { supplierOf } from "./supplier";

const MAX_TEXT = 300;
/** A muted view this large is a screen behind another; a smaller one is an icon or an ornament. */
const SCREEN_SHARE = 0.5;

export function isSuspended(fiber: Fiber): boolean {
  return fiber.tag === Tag.offscreen && fiber.memoizedState !== null;
}

export function isHidden(traits: HostTraits, box: Box | null, windowArea: number): boolean {
  return traits.absent || (traits.muted && !!box && box[2] * box[3] >= windowArea * SCREEN_SHARE);
}

export function readRows(renderer: Renderer, tops: Fiber[]): Row[] {
  const rows: Row[] = [];
  for (const top of tops) appendRows(renderer, top, rows);
  return rows;
}

function appendRows(renderer: Renderer, top: Fiber, rows: Row[]): void {
  const area = renderer.area(top);
  const start = { parent: null as number | null, muted: false };
  descend(top, start, (fiber, above) => {
    if (isSuspended(fiber)) return undefined;
    if (!isHost(fiber) && !isComponent(fiber)) return above;

    const box = isHost(fiber) ? renderer.measure(fiber) : null;
    const traits = isHost(fiber) ? renderer.traits(fiber, box) : null;
    if (traits && isHidden(traits, box, area)) return undefined;
    if (rows.length === MAX_COMPONENTS) {
      throw new Error(`the React tree has more than ${MAX_COMPONENTS} components`);
    }
    const muted = above.muted || !!traits?.muted;
    const owner = ownerOf(fiber);
    const supplier = traits && supplierOf(fiber, traits.control);
    const row: Row = [
      idOf(fiber),
      above.parent,
      owner && idOf(owner),
      nameOf(fiber),
      stackOf(fiber),
      roleOf(traits, muted),
      box && (box.map(hundredths) as Box),
      traits && !traits.input ? textOf(fiber) : null,
      traits?.testId ?? null,
      traits?.label ?? null,
      supplier && idOf(supplier),
    ];
    while (row[row.length - 1] === null) row.pop();
    rows.push(row);
    return traits?.input ? undefined : { parent: rows.length - 1, muted };
  });
}

function roleOf(traits: HostTraits | null, muted: boolean): Row[5] {
  if (!traits) return Role.component;
  if (muted) return Role.decoration;
  return traits.control ? Role.control : Role.host;
}

function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}

/** The text of a host that holds some itself, with that of the spans inside it. */
export function textOf(host: Fiber): string | null {
  let own = inlineText(host);
  if (own) return own.slice(0, MAX_TEXT);
  descend(host, true, (fiber) => {
    if (fiber.tag === Tag.text) own += fiber.memoizedProps;
    // Fabric draws a span as part of its paragraph, so the span has no box of its own.
    return !isHost(fiber) || fiber.type === "RCTVirtualText" || undefined;
  });
  if (!own) return null;
  let whole = "";
  descend(host, true, (fiber) => {
    whole += fiber.tag === Tag.text ? fiber.memoizedProps : isHost(fiber) ? inlineText(fiber) : "";
    return whole.length < MAX_TEXT || undefined;
  });
  return whole.slice(0, MAX_TEXT);
}

/** React DOM makes no fiber for a host's only child when that is text. */
function inlineText(host: Fiber): string {
  const { children } = propsOf(host);
  const isText = typeof children === "string" || typeof children === "number";
  return isText && !host.child ? String(children) : "";
}
