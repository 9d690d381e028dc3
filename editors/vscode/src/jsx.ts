// Finds the tag that a line of JSX belongs to. It goes by indentation, which needs no parser and
// holds for any formatted file.

/** A `<` after a name or a bracket is a comparison or a type's argument. */
const OPENS_TAG = /(?<![\w$)\]])<[A-Za-z]/;
const CLOSES_TAG = /^\s*(<\/|\/?>)/;

/** The line on which the innermost tag around `line` opens. Both count from 0. */
export function lineOfTag(textAt: (line: number) => string, line: number): number | undefined {
  let deepest = Number.POSITIVE_INFINITY;
  for (let above = line; above >= 0 && deepest >= 0; above--) {
    const text = textAt(above);
    const indentation = text.search(/\S/);
    if (indentation < 0 || indentation > deepest) continue;
    if (OPENS_TAG.test(text)) return above;
    // A tag's end is level with its start; anything else is further in than its parent.
    deepest = CLOSES_TAG.test(text) ? indentation : indentation - 1;
  }
  return undefined;
}
