// The chain of owners behind a point or a component.

import { mountedScreens } from "./declarations";
import { descend, type Fiber, idOf, isHost, nameOf, ownerOf, propsOf } from "./fiber";
import { everyNode, isHidden, isSuspended, type Node } from "./nodes";
import { copyProps } from "./props";
import type { Box, Owner, PointQuery, Reply } from "./protocol";
import type { Renderer } from "./renderer";
import { secretOf } from "./secure";
import type { ShownSheet } from "./sheets";
import { stackOf } from "./stacks";
import { textOf } from "./text";
import { usageOf } from "./usage";

const MAX_OWNERS = 64;

type Found = Pick<Reply, "owners" | "usage">;

export function ownersAt(
  renderer: Renderer,
  tops: Fiber[],
  sheets: ShownSheet[],
  point: PointQuery,
): Found {
  for (const { host, sheet } of sheets.slice().reverse()) {
    const inside = point.sheets.find(([id]) => id === sheet.id);
    const found = inside && ownersIn(renderer, tops, inside[1], inside[2], host);
    if (found) return found;
  }
  return ownersIn(renderer, tops, point.x, point.y) ?? {};
}

function ownersIn(
  renderer: Renderer,
  tops: Fiber[],
  x: number,
  y: number,
  sheet?: Fiber,
): Found | null {
  // Fabric can answer with a piece of raw text, which is not a component.
  let host = renderer.hit(tops, x, y, sheet);
  while (host && !isHost(host)) host = host.return;
  if (!host) return null;
  const nodes = everyNode(renderer, tops);
  // A hit may be the outdated one of a pair of fibers.
  const hit = withId(nodes, idOf(host));
  if (!hit) return null;
  const area = Math.max(...tops.map((top) => renderer.area(top)));
  return describe(renderer, nodes, idOf(drawnAt(renderer, hit.fiber, area, x, y)));
}

export function ownersOf(renderer: Renderer, tops: Fiber[], id: number): Found {
  return describe(renderer, everyNode(renderer, tops), id);
}

function describe(renderer: Renderer, nodes: Node[], id: number): Found {
  const innermost = withId(nodes, id);
  if (!innermost) return {};
  const secrets = new Set<string>();
  for (const { fiber } of nodes) {
    const secret = secretOf(fiber);
    if (secret) secrets.add(secret);
  }
  return {
    owners: chain(renderer, innermost, secrets),
    usage: usageOf(subjectOf(innermost), mountedScreens(nodes)),
  };
}

function withId(nodes: Node[], id: number): Node | undefined {
  return nodes.find((node) => node.id === id);
}

/** A component stands for its one control, or else its one text or icon. */
function subjectOf(node: Node): Node {
  if (node.traits) return node;
  const candidates = node.controls.length > 0 ? node.controls : node.contents;
  return (candidates.length === 1 && candidates[0]) || node;
}

/** A hit test passes through disabled controls and untouchable text, which people still point at. */
function drawnAt(renderer: Renderer, hit: Fiber, area: number, x: number, y: number): Fiber {
  let found = hit;
  descend(hit, hit, (fiber, container) => {
    if (isSuspended(fiber) || renderer.isSheet?.(fiber)) return undefined;
    if (!isHost(fiber)) return container;
    const box = renderer.measure(fiber);
    if (!box || x < box[0] || y < box[1] || x >= box[0] + box[2] || y >= box[1] + box[3]) {
      return undefined;
    }
    const traits = renderer.traits(fiber, false, container);
    if (isHidden(traits, box, area)) return undefined;
    if (traits.control || textOf(fiber) || /^img$|Image/.test(nameOf(fiber))) found = fiber;
    return fiber;
  });
  return found;
}

function chain(renderer: Renderer, innermost: Node, secrets: Set<string>): Owner[] {
  const owners: Owner[] = [];
  let rendered = firstRendered(innermost.fiber);
  for (let node: Node | null = innermost; node && owners.length < MAX_OWNERS; node = node.owner) {
    const { id, fiber } = node;
    owners.push({
      id,
      name: nameOf(fiber),
      stack: stackOf(fiber),
      rendered: rendered && stackOf(rendered),
      ...placeOf(renderer, node),
      props: copyProps(propsOf(fiber), secrets),
    });
    rendered = fiber;
  }
  return owners;
}

function firstRendered(component: Fiber): Fiber | null {
  let found: Fiber | null = null;
  if (isHost(component)) return null;
  descend(component, true, (fiber) => {
    const owner = ownerOf(fiber);
    if (!found && owner && idOf(owner) === idOf(component)) found = fiber;
    return !found || undefined;
  });
  return found;
}

/** The box around the outermost hosts that it draws. A sheet counts only if it draws no other. */
function placeOf(renderer: Renderer, node: Node): Pick<Owner, "box" | "sheet"> {
  let around: Node | null = node;
  while (around && !renderer.isSheet?.(around.fiber)) around = around.parent;
  let box = isHost(node.fiber) ? renderer.measure(node.fiber) : null;
  const sheets: Fiber[] = [];
  if (!box) {
    descend(node.fiber, true, (inner) => {
      const part = isHost(inner) ? renderer.measure(inner) : null;
      if (part && renderer.isSheet?.(inner)) sheets.push(inner);
      else if (part) box = box ? union(box, part) : part;
      return !part || undefined;
    });
  }
  const sheet = box ? undefined : sheets.pop();
  if (sheet) return { box: renderer.measure(sheet), sheet: idOf(sheet) };
  return { box, sheet: around?.id ?? null };
}

function union(a: Box, b: Box): Box {
  const left = Math.min(a[0], b[0]);
  const top = Math.min(a[1], b[1]);
  const right = Math.max(a[0] + a[2], b[0] + b[2]);
  const bottom = Math.max(a[1] + a[3], b[1] + b[3]);
  return [left, top, right - left, bottom - top];
}
