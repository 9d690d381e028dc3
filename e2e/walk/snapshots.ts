// A snapshot must list what shows, in screen order and with its true state.

import { type Control, isPlain } from "./controls.ts";
import { type Planner, ranNothing } from "./move.ts";
import { type Line, lineOf, parseSnapshot, reads } from "./snapshot-lines.ts";
import { shownPart, TASKS, type Truth } from "./truth.ts";

function listFault(titles: string[], lines: Line[], { page }: Truth): string | undefined {
  const listed = [...new Set(lines.flatMap((line) => titles.find((t) => reads(line, t)) ?? []))];
  // A row can show by its edge while its title does not.
  const shows = (title: string) =>
    shownPart(page, title) > 0 ||
    page.controls.some(({ text, shown }) => text === title && shown > 0);
  const phantom = listed.find((title) => !shows(title));
  if (phantom) return `"${phantom}" is listed, and is not on the screen`;
  const inOrder = titles.filter((title) => listed.includes(title));
  if (inOrder.join() === listed.join()) return undefined;
  return `the screen's order is ${inOrder.join(", ")}`;
}

function controlFault(control: Control, line?: Line): string | undefined {
  if (!line) return `${control.key} can be tapped, and has no line where it belongs`;
  if (line.words.includes("covered")) return `nothing covers ${control.key}: ${line.source}`;
  if (control.on === undefined) return undefined;
  const saysOn = line.words.includes("on") || line.words.includes("selected");
  const mustSayOff = ["checkbox", "switch"].includes(control.role);
  const isRight = control.on ? saysOn : !saysOn && (!mustSayOff || line.words.includes("off"));
  return isRight ? undefined : `${control.key} is ${control.on ? "on" : "off"}: ${line.source}`;
}

function layerFault({ layer, controls }: Truth, lines: Line[]): string | undefined {
  const behind = controls.filter(({ shown, touchable }) => layer && shown === 1 && touchable === 0);
  const offered = behind.find((control) => {
    const line = lineOf(control, lines);
    return line && !line.words.includes("covered");
  });
  return offered && `${offered.key} is behind the ${layer}, and is listed as if it were not`;
}

export const snapshot: Planner = ({ truth, refs }) => ({
  kind: "snapshot",
  tool: "sim_snapshot",
  input: {},
  plain: false,
  judge(outcome) {
    if (outcome.refused) return "the app was there to be read";
    const lines = parseSnapshot(outcome.text);
    const plain = truth.controls.filter(isPlain);
    for (const control of plain) {
      const line = lineOf(control, lines);
      if (line) refs.keep(line.ref, control);
    }
    const faults = [
      ranNothing(outcome),
      listFault(truth.rows, lines, truth),
      listFault(TASKS, lines, truth),
      layerFault(truth, lines),
      ...plain.map((control) => controlFault(control, lineOf(control, lines))),
    ];
    return faults.filter(Boolean).join("\n") || undefined;
  },
});
