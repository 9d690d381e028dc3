// Prints each figure beside its target. A miss fails the run, after every figure is printed.

export type Target = { atMost: number } | { atLeast: number };

/** Prints one line. A figure without a target is context for the others. */
export function report(name: string, value: number, unit: string, target?: Target): void {
  const amount = (number: number) => `${Number(number.toPrecision(4))} ${unit}`.trim();
  const figure = `${name.padEnd(60)} ${amount(value).padStart(14)}`;
  if (!target) {
    console.log(figure);
    return;
  }
  const [met, bound] =
    "atMost" in target
      ? [value <= target.atMost, `at most ${amount(target.atMost)}`]
      : [value >= target.atLeast, `at least ${amount(target.atLeast)}`];
  console.log(`${figure}   ${bound.padEnd(24)} ${met ? "met" : "MISS"}`);
  if (!met) process.exitCode = 1;
}

/** `fraction` runs from 0 to 1. With no samples it gives NaN, which misses every target. */
export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.round((sorted.length - 1) * fraction)] ?? Number.NaN;
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const begun = performance.now();
  await work();
  return performance.now() - begun;
}
