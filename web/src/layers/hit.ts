// Finds the layer under the pointer without asking the server, so that hovering never lags.
import type { Ratio, RatioRect } from "@/generated/protocol";
import type { Layer } from "./layer";

function contains(frame: RatioRect, { x, y }: Ratio): boolean {
  return x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y <= frame.y + frame.height;
}

export function areaOf({ frame }: Layer): number {
  return frame ? frame.width * frame.height : 0;
}

/** The index of the smallest layer at `at` that `accept` allows, the innermost of equals; or -1. */
export function layerAt(
  layers: Layer[],
  at: Ratio,
  accept: (layer: Layer, index: number) => boolean = () => true,
): number {
  let best = -1;
  let bestArea = Number.POSITIVE_INFINITY;
  layers.forEach((layer, index) => {
    if (!layer.pickable || !layer.frame) return;
    if (!contains(layer.frame, at) || !accept(layer, index)) return;
    const area = areaOf(layer);
    if (area <= bestArea) [best, bestArea] = [index, area];
  });
  return best;
}

/** One past the last descendant of the layer at `index`. */
export function subtreeEnd(layers: Layer[], index: number): number {
  let end = index + 1;
  while ((layers[end]?.parent ?? -1) >= index) end++;
  return end;
}
