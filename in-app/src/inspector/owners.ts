// The chain of owners behind a point or a component.

import { descend, type Fiber, idOf, isComponent, isHost, nameOf, ownerOf, propsOf } from "./fiber";
import { copyProps, secretOf } from "./props";
import type { Box, Owner } from "./protocol";
import type { Renderer } from "./renderer";
import { stackOf } from "./stacks";
import { supplierOf } from "./supplier";
import { isHidden, isSuspended, textOf } from "./tree";

const MAX_OWNERS = 64;

export function ownersAt(renderer: Renderer, tops: Fiber[], x: number, y: number): Owner[] {
  const hit = renderer.hit(tops, x, y);
  if (!hit) return [];
  const mounted = index(tops);
  // Fabric can answer with a piece of raw text, which is not a component.
  let host: Fiber | null = hit;
  while (host && !isHost(host)) host = host.return;
  const current = host && mounted.fibers.get(idOf(host));
  if (!current) return [];
  const area = Math.max(...tops.map((top) => renderer.area(top)));
  return chain(renderer, mounted, drawnAt(renderer, current, area, x, y));
}

export function ownersOf(renderer: Renderer, tops: Fiber[], id: number): Owner[] {
  const mounted = index(tops);
  const fiber = mounted.fibers.get(id);
  return fiber ? chain(renderer, mounted, fiber) : [];
}

interface Mounted {
  /** An owner or a hit may be the outdated one of a pair of fibers; these are the current ones. */
  fibers: Map<number, Fiber>;
  secrets: Set<string>;
}

function index(tops: Fiber[]): Mounted {
  const mounted: Mounted = { fibers: new Map(), secrets: new Set() };
  const visit = (fiber: Fiber) => {
    if (isHost(fiber) || isComponent(fiber)) {
      mounted.fibers.set(idOf(fiber), fiber);
      const secret = secretOf(propsOf(fiber));
      if (secret) mounted.secrets.add(secret);
    }
    return true;
  };
  for (const top of tops) descend(top, true, visit);
  return mounted;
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
    const traits = renderer.traits(fiber, box);
    if (isHidden(traits, box, area)) return undefined;
    if (traits.control || textOf(fiber) || /^img$|Image/.test(nameOf(fiber))) found = fiber;
    return true;
  });
  return found;
}

function chain(renderer: Renderer, mounted: Mounted, innermost: Fiber): Owner[] {
  const owners: Owner[] = [];
  const supplier = supplierOf(innermost, true);
  let rendered = firstRendered(innermost);
  for (let fiber: Fiber | null = innermost; fiber && owners.length < MAX_OWNERS; ) {
    owners.push({
      id: idOf(fiber),
      name: nameOf(fiber),
      stack: stackOf(fiber),
      rendered: rendered && stackOf(rendered),
      supplies: !!supplier && idOf(supplier) === idOf(fiber),
      box: extent(renderer, fiber),
      props: copyProps(propsOf(fiber), mounted.secrets),
    });
    const owner = ownerOf(fiber);
    rendered = owner && fiber;
    fiber = owner && (mounted.fibers.get(idOf(owner)) ?? owner);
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
