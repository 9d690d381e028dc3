// Choices that a seed repeats.

import { createHash } from "node:crypto";

export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  /** From 0, and under 1. */
  next(): number {
    const digest = createHash("sha256")
      .update(`${this.seed}:${this.draws++}`)
      .digest();
    return digest.readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[], weigh: (item: Item) => number = () => 1): Item | undefined {
    let left = this.next() * items.reduce((sum, item) => sum + weigh(item), 0);
    return items.find((item) => {
      left -= weigh(item);
      return left < 0;
    });
  }
}
