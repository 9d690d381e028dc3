// The chain of owners behind a point or a component.

import { mountedScreens } from "./declarations";
import { descend, type Fiber, idOf, isHost, nameOf, ownerOf, propsOf } from "./fiber";
import { everyNode, isHidden, isSuspended, type Node } from "./nodes";
import { copyProps } from "./props";
import type { Box, Owner, Reply } from "./protocol";
import type { Renderer } from "./renderer";
import { secretOf } from "./secure";
import { stackOf } from "./stacks";
import { textOf } from "./text";
import { usageOf } from "./usage";

const MAX_OWNERS = 64;

type Found = Pick<Reply, "owners" | "usage">;

export function ownersAt(renderer: Renderer, tops: Fiber[], x: number, y: number): Found {
  // Fabric can answer with a piece of raw text, which is not a component.
  let host = renderer.hit(tops, x, y);
  while (host && !isHost(host)) host = host.return;
  if (!host) return {};
  const nodes = everyNode(renderer, tops);
  // A hit may be the outdated one of a pair of fibers.
  const hit = withId(nodes, idOf(host));
  if (!hit) return {};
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
  descend(hit, true, (fiber) => {
    if (isSuspended(fiber)) return undefined;
    if (!isHost(fiber)) return true;
    const box = renderer.measure(fiber);
    if (!box || x < box[0] || y < box[1] || x >= box[0] + box[2] || y >= box[1] + box[3]) {
      return undefined;
    }
    const traits = renderer.traits(fiber, false);
    if (isHidden(traits, box, area)) return undefined;
    if (traits.control || textOf(fiber) || /^img$|Image/.test(nameOf(fiber))) found = fiber;
    return true;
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
      box: extent(renderer, fiber),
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

/** The box around the outermost hosts that the fiber draws. */
function extent(renderer: Renderer, fiber: Fiber): Box | null {
  let whole = isHost(fiber) ? renderer.measure(fiber) : null;
  if (whole) return whole;
  descend(fiber, true, (inner) => {
    const box = isHost(inner) ? renderer.measure(inner) : null;
    if (box) whole = whole ? union(whole, box) : box;
    return !box || undefined;
  });
  return whole;
}

function union(a: Box, b: Box): Box {
  const left = Math.min(a[0], b[0]);
  const top = Math.min(a[1], b[1]);
  const right = Math.max(a[0] + a[2], b[0] + b[2]);
  const bottom = Math.max(a[1] + a[3], b[1] + b[3]);
  return [left, top, right - left, bottom - top];
}
