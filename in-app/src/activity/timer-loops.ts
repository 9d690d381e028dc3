// Recognises a loop whose turns pass through a render: a timer sets state, and an effect sets the
// next timer. React renders that together with the input's updates, so its cause does not tell.

const TURNS = 2;
/** Time for the render between one turn and the next. */
const LONGEST_GAP_MS = 1000;
/** Shorter timers are how libraries defer anybody's work. */
const SHORTEST_DELAY_MS = 16;
const MOST_REMEMBERED = 200;

export interface Turn {
  /** Whether it continues a loop that was already background. */
  isOfLoop: boolean;
  noteFired(wasCounted: boolean): void;
}

/** The last timer to have fired, by its delay and its code. */
const fired = new Map<string, { at: number; turns: number; wasCounted: boolean }>();

export function turnOf(handler: object, delay: number): Turn | undefined {
  if (!(delay >= SHORTEST_DELAY_MS)) return undefined;
  const key = `${delay} ${Function.prototype.toString.call(handler)}`;
  if (key.includes("[native code]")) return undefined;
  const last = fired.get(key);
  fired.delete(key);
  const turns = last && performance.now() - last.at < LONGEST_GAP_MS ? last.turns : 0;
  return {
    // While its turns are counted, it may be a countdown that the input began.
    isOfLoop: turns >= TURNS && !last?.wasCounted,
    noteFired(wasCounted) {
      if (fired.size >= MOST_REMEMBERED) fired.clear();
      fired.set(key, { at: performance.now(), turns: turns + 1, wasCounted });
    },
  };
}
