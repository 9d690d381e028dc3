// The report of one run, as Markdown that can be attached to a bug.

import type { Call } from "./recorder.ts";

export interface Stage {
  name: string;
  passed: boolean;
  seconds: number;
  output: string;
}

const verdict = (passed: boolean) => (passed ? "pass" : "FAIL");

/** With a fence that nothing in the text can close. */
function verbatim(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

export function summary(stages: Stage[]): string {
  const rows = stages.map((it) => `| ${it.name} | ${verdict(it.passed)} | ${it.seconds} |`);
  return ["| Stage | Result | Seconds |", "|---|---|---|", ...rows].join("\n");
}

export function report(stages: Stage[], calls: Call[]): string {
  const index = calls.map((it) => `${it.folder}  exit ${it.exitCode}  ${it.times}x  ${it.command}`);
  const parts = [
    `# Device report: ${verdict(stages.every(({ passed }) => passed))}`,
    summary(stages),
    ...stages.flatMap(({ name, output }) => [`## ${name}`, verbatim(output)]),
    "## Calls",
    "Each has a folder in `calls/`, with its arguments, its output and its exit code.",
    verbatim(index.join("\n")),
  ];
  return `${parts.join("\n\n")}\n`;
}
