// Text for the clipboard. The app's own words are always quoted, so they cannot pass for ours.
import type { ElementView, Source } from "@/generated/protocol";
import { type Pin, pinnedEntry } from "@/state/selection";

const quote = (text: string) => JSON.stringify(text);
const place = (source: Source) =>
  `${source.fileName}:${source.line0Based + 1}:${source.column0Based + 1}`;

/** Flows read text as a regular expression, and `${…}` as a script. */
const literal = (text: string) => quote(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));

/** A selector in the flows' format: by id, else by text, with an index among its namesakes. */
export function selectorFor(element: ElementView, all: ElementView[]): string {
  const { id, label, frame, visible } = element;
  const name = id || label;
  if (!name) {
    const percent = (start = 0, length = 0) => Math.round((start + length / 2) * 100);
    if (!visible) throw new Error("This element has no id or label, and is not on the screen");
    return `{ point: "${percent(visible.x, visible.width)}%,${percent(visible.y, visible.height)}%" }`;
  }
  const namesakes = all.filter(
    (it) => it.visible && it.key !== element.key && (id ? it.id : it.label) === name,
  );
  const isEarlier = (it: ElementView) => (it.frame.y - frame.y || it.frame.x - frame.x) < 0;
  const index = namesakes.length > 0 ? `, index: ${namesakes.filter(isEarlier).length}` : "";
  return `{ ${id ? "id" : "text"}: ${literal(name)}${index} }`;
}

export function describeForAgent(pin: Pin, element: ElementView | undefined): string {
  const { kind, text, testId } = pin.layer;
  const lines = [
    [
      kind,
      text && quote(text),
      testId && `testID=${quote(testId)}`,
      element?.ref && `ref=${element.ref}`,
    ]
      .filter(Boolean)
      .join(" "),
  ];
  const stack = pin.details?.inspection?.stack ?? [];
  const own = pinnedEntry(pin);
  for (const entry of stack.slice(own ? stack.indexOf(own) : 0)) {
    if (!entry.source || (entry.source.library && entry !== own)) continue;
    const doubt = entry.source.stale ? " (the file has changed since)" : "";
    const role = entry === own ? "drawn by" : "inside";
    lines.push(`  ${role} <${entry.componentName}> at ${place(entry.source)}${doubt}`);
  }
  return lines.join("\n");
}
