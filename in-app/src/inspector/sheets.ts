// Finds the sheets on show: modals, and other views that the platform places by itself.

import { descend, type Fiber, idOf, isHost } from "./fiber";
import { isHidden, isSuspended } from "./nodes";
import type { Sheet } from "./protocol";
import type { Renderer } from "./renderer";

/** Sizes are rounded, so a full sheet may fall a little short of the root view's area. */
const FULL_SHARE = 0.98;

export interface ShownSheet {
  host: Fiber;
  sheet: Sheet;
}

/** A host and those around it, innermost first. */
interface Hosts {
  host: Fiber;
  outer: Hosts | null;
}

/** Back to front. */
export function shownSheets(renderer: Renderer, tops: Fiber[]): ShownSheet[] {
  if (!renderer.isSheet) return [];
  const shown: ShownSheet[] = [];
  const visit = (top: Fiber) =>
    descend<Hosts | null>(top, null, (host, outer) => {
      if (isSuspended(host)) return undefined;
      if (!isHost(host)) return outer;
      const hosts = { host, outer };
      const box = renderer.isSheet?.(host) ? renderer.measure(host) : null;
      if (!box) return hosts;
      const [width, height, area] = [box[2], box[3], renderer.area(top)];
      if (isAnyHidden(renderer, hosts, area)) return undefined;
      const full = width * height >= area * FULL_SHARE;
      shown.push({ host, sheet: { id: idOf(host), width, height, full } });
      return hosts;
    });
  tops.forEach(visit);
  return shown;
}

function isAnyHidden(renderer: Renderer, hosts: Hosts, area: number): boolean {
  for (let at: Hosts | null = hosts; at; at = at.outer) {
    const traits = renderer.traits(at.host, false, at.outer?.host ?? null);
    if (isHidden(traits, renderer.measure(at.host), area)) return true;
  }
  return false;
}
