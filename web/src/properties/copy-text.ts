// Text for the clipboard. The app's own words are always quoted, so they cannot pass for ours.
import type { ElementView, Source } from "@/generated/protocol";
import { act } from "@/link/actions";
import { type Pin, pinnedEntry } from "@/state/selection";

const quote = (text: string) => JSON.stringify(text);
const place = (source: Source) =>
  `${source.fileName}:${source.line0Based + 1}:${source.column0Based + 1}`;

/** A selector in the flows' format, which the server has checked against the screen. */
export async function selectorFor({ ref, visible }: ElementView): Promise<string> {
  const centre = visible && { x: visible.x + visible.width / 2, y: visible.y + visible.height / 2 };
  const element = ref ? { ref } : centre;
  if (!element) throw new Error("This element has no id or label, and is not on the screen");
  return (await act("flow", { action: "selector", ...element })).selector;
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
