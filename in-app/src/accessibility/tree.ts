// The tree as the server reads it: flat rows, depth first, with frames in points of the screen.

import type { Box } from "./box";
import { fold } from "./fold";
import { type Visited, walkDocument } from "./walk";

const handles = new WeakMap<Node, number>();
let lastHandle = 0;

function handleOf(node: Node): number {
  if (!handles.has(node)) handles.set(node, ++lastHandle);
  return handles.get(node) as number;
}

/** Half of a surrogate pair, as cutting an emoji leaves, is not valid in JSON for other readers. */
const wellFormed = (text: string | undefined) => text?.replace(/\p{Surrogate}/gu, "\uFFFD");

/** At most `limit` rows, as JSON text, which crosses to the server faster than an object. */
export function readTree(limit: number): string {
  const { offsetLeft, offsetTop, width, height, scale } = window.visualViewport as VisualViewport;
  const screen = {
    left: offsetLeft,
    top: offsetTop,
    right: offsetLeft + width,
    bottom: offsetTop + height,
  };
  const points = (pixels: number) => Math.round(pixels * scale * 100) / 100;
  const frameOf = ({ left, top, right, bottom }: Box) =>
    [left - offsetLeft, top - offsetTop, right - left, bottom - top].map(points);

  const rows: object[] = [];
  const list = (nodes: Visited[], depth: number) => {
    for (const node of nodes) {
      if (rows.length === limit) return;
      rows.push({
        depth,
        handle: handleOf(node.source),
        kind: node.kind,
        subrole: node.subrole,
        frame: frameOf(node.box),
        label: wellFormed(node.label),
        value: wellFormed(node.value),
        id: wellFormed(node.id),
        placeholder: wellFormed(node.placeholder),
        layer: node.takesTouches ? node.layer : undefined,
        focused: node.focused,
        selected: node.selected,
        checked: node.checked,
        disabled: node.disabled || undefined,
        modal: node.modal || undefined,
        scrollable: node.scrollable || undefined,
      });
      list(node.children, depth + 1);
    }
  };
  if (document.documentElement) list(fold(walkDocument(), screen), 0);

  const page = document.scrollingElement;
  return JSON.stringify({
    document: performance.timeOrigin,
    title: wellFormed(document.title),
    scrollable: Boolean(page && page.scrollHeight > height + 1),
    rows,
  });
}
