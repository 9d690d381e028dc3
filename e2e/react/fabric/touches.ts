// Hands the app the taps that a stand-in phone receives, while the app is on its screen.

import { readFileSync, watch } from "node:fs";
import { join } from "node:path";

interface State {
  devices: { strokes: { from: { x: number; y: number } }[] }[];
  faults: { treeFile: string | null };
}

export function followTaps(phone: string, treeFile: string, tap: (x: number, y: number) => void) {
  const read = () => JSON.parse(readFileSync(join(phone, "state.json"), "utf8")) as State;
  let seen = read().devices[0]?.strokes.length;
  watch(phone, (_, name) => {
    if (name !== "state.json") return;
    const { devices, faults } = read();
    const strokes = devices[0]?.strokes ?? [];
    const fresh = strokes.slice(seen);
    seen = strokes.length;
    if (faults.treeFile === treeFile) for (const { from } of fresh) tap(from.x, from.y);
  });
}
