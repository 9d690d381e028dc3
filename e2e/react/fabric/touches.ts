// Hands the app the strokes that a stand-in phone receives, while the app is on its screen.

import { readFileSync, watch } from "node:fs";
import { join } from "node:path";
import type { Point } from "./nodes.ts";

interface State {
  devices: { strokes: Record<"from" | "to", { x: number; y: number }>[] }[];
  faults: { treeFile: string | null };
}

export function followStrokes(
  phone: string,
  treeFile: string,
  stroke: (from: Point, to: Point) => void,
) {
  const read = () => JSON.parse(readFileSync(join(phone, "state.json"), "utf8")) as State;
  let seen = read().devices[0]?.strokes.length;
  watch(phone, (_, name) => {
    if (name !== "state.json") return;
    const { devices, faults } = read();
    const strokes = devices[0]?.strokes ?? [];
    const fresh = strokes.slice(seen);
    seen = strokes.length;
    if (faults.treeFile !== treeFile) return;
    for (const { from, to } of fresh) stroke([from.x, from.y], [to.x, to.y]);
  });
}
