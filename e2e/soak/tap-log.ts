// Every tap has a place of its own on the screen, so a device's record says which taps arrived.

export interface Ratio {
  x: number;
  y: number;
}

/** `maybe` is a failure that says input was sent. */
export type Outcome = "done" | "refused" | "maybe";

export interface Tap extends Ratio {
  client: string;
  number: number;
  outcome?: Outcome;
}

const [COLUMNS, ROWS] = [100, 200];
/** Shares no factor with the number of cells, and so visits each of them once. */
const STRIDE = 7919;

export class TapLog {
  readonly taps = new Map<number, Tap>();
  readonly #arrived: Ratio[] = [];

  next(client: string): Tap {
    const number = this.taps.size;
    if (number === COLUMNS * ROWS) throw new Error("Every place on the screen has been used");
    const cell = (number * STRIDE) % (COLUMNS * ROWS);
    const x = ((cell % COLUMNS) + 0.5) / COLUMNS;
    const tap = { client, number, x, y: (Math.floor(cell / COLUMNS) + 0.5) / ROWS };
    this.taps.set(cell, tap);
    return tap;
  }

  noteArrival(at: Ratio): void {
    this.#arrived.push(at);
  }

  count(outcome: Outcome): number {
    return [...this.taps.values()].filter((tap) => tap.outcome === outcome).length;
  }

  /** Each way in which the device's record differs from what the clients were told. */
  discrepancies(): string[] {
    const found: string[] = [];
    const [seen, latest] = [new Set<Tap>(), new Map<string, number>()];
    const note = (fault: string, tap: Tap) => found.push(`${fault}: ${JSON.stringify(tap)}`);
    for (const { x, y } of this.#arrived) {
      const tap = this.taps.get(Math.floor(y * ROWS) * COLUMNS + Math.floor(x * COLUMNS));
      if (!tap) found.push(`never sent: ${x}, ${y}`);
      else if (seen.has(tap)) note("repeated", tap);
      else if (tap.outcome === "refused") note("arrived although refused", tap);
      else if (tap.number < (latest.get(tap.client) ?? 0)) note("reordered", tap);
      if (!tap) continue;
      seen.add(tap);
      latest.set(tap.client, tap.number);
    }
    for (const tap of this.taps.values()) {
      if (tap.outcome === "done" && !seen.has(tap)) note("lost", tap);
    }
    return found;
  }
}
