// Counts a walk's answers, and keeps the evidence for each wrong one and each needless refusal.

import type { Move } from "./move.ts";
import type { Truth } from "./truth.ts";

const ANSWER_LINES = 80;

export interface Entry {
  move: Move;
  before?: Truth;
  answer: string;
  refused: boolean;
  /** The truth that the answer contradicts. */
  fault?: string;
  ms: number;
}

const isNeedless = ({ move, refused, fault }: Entry) => move.plain && refused && !fault;

export class Tally {
  readonly entries: Entry[] = [];

  constructor(private readonly seed: number) {}

  get wrong(): string[] {
    return this.explainAll((entry) => entry.fault !== undefined);
  }

  get needlessRefusals(): string[] {
    return this.explainAll(isNeedless);
  }

  /** Of the calls whose target was plainly there. */
  get refusalRate(): number {
    return this.needlessRefusals.length / this.entries.filter(({ move }) => move.plain).length;
  }

  table(): string {
    const kinds = [...new Set(this.entries.map(({ move }) => move.kind))].sort();
    const row = (name: string, cells: (string | number)[]) =>
      name.padEnd(24) + cells.map((cell) => String(cell).padStart(10)).join("");
    const count = (name: string, entries: Entry[]) =>
      row(name, [
        entries.length,
        entries.filter(({ fault }) => fault).length,
        entries.filter(({ refused }) => refused).length,
        entries.filter(isNeedless).length,
        Math.round(entries.reduce((sum, { ms }) => sum + ms, 0) / entries.length),
      ]);
    return [
      row(`seed ${this.seed}`, ["calls", "wrong", "refused", "needless", "mean ms"]),
      ...kinds.map((kind) =>
        count(
          kind,
          this.entries.filter(({ move }) => move.kind === kind),
        ),
      ),
      count("all", this.entries),
    ].join("\n");
  }

  private explainAll(wanted: (entry: Entry) => boolean): string[] {
    return this.entries.flatMap((entry, index) => {
      if (!wanted(entry)) return [];
      const { move, before, answer, fault = "the target was plainly there" } = entry;
      const where = [before?.page.path, before?.layer].filter(Boolean).join(", ") || "launch";
      const indent = (text: string) => text.split("\n").slice(0, ANSWER_LINES).join("\n          ");
      return [
        `seed ${this.seed}, call ${index + 1} (${move.kind}; ${where})
  call    ${move.tool} ${JSON.stringify(move.input)}
  answer  ${indent(answer)}
  truth   ${indent(fault)}`,
      ];
    });
  }
}
