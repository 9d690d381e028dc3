// Large trees in the words of `axe describe-ui` and `uiautomator dump`, for a stand-in to serve.

export interface Shape {
  /** The root included. */
  elements: number;
  /** The root included. Elements beyond it are buttons named "Item N", in the deepest group. */
  levels: number;
  /** The dump is padded to this length. */
  bytes?: number;
}

const ROW_HEIGHT = 20;

function items({ elements, levels }: Shape, item: (label: string, top: number) => string) {
  const count = elements - levels + 1;
  return Array.from({ length: count }, (_, at) => item(`Item ${at + 1}`, 100 + at * ROW_HEIGHT));
}

function padded(start: string, end: string, bytes = 0): string {
  return start.padEnd(bytes - end.length) + end;
}

export function describeUi(shape: Shape): string {
  const frame = (y: number, height: number) => JSON.stringify({ x: 0, y, width: 402, height });
  const open = (type: string) => `{"type":"${type}","frame":${frame(0, 874)},"children":[`;
  const buttons = items(
    shape,
    (label, top) => `{"type":"Button","AXLabel":"${label}","frame":${frame(top, ROW_HEIGHT)}}`,
  );
  const groups = shape.levels - 2;
  const start = `[${open("Application")}${open("Group").repeat(groups)}${buttons.join()}`;
  return padded(start, `${"]}".repeat(groups + 1)}]`, shape.bytes);
}

/** The product adds the root. */
export function uiautomatorDump(shape: Shape): string {
  const buttons = items(shape, (label, top) => {
    const bounds = `[0,${2 * top}][824,${2 * (top + ROW_HEIGHT)}]`;
    return `<node class="android.widget.Button" text="${label}" bounds="${bounds}"/>`;
  });
  const groups = shape.levels - 2;
  const open = '<node class="android.view.View" bounds="[0,0][824,1832]">'.repeat(groups);
  const start = `<hierarchy rotation="0">${open}${buttons.join("")}`;
  return padded(start, `${"</node>".repeat(groups)}</hierarchy>`, shape.bytes);
}
