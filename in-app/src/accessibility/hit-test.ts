// The browser's own word on where a touch goes. Frames cannot show a pseudo-element that stretches
// a link over its neighbours, or a control that lets touches through.

import { wellFormed } from "./content";
import { handleOf } from "./handles";
import { isControl, roleOf } from "./semantics";

/** The control that takes a touch at these ratios of the screen, as a row of the tree. */
export function controlAt(ratioX: number, ratioY: number): object | null {
  const { offsetLeft, offsetTop, width, height, scale } = window.visualViewport as VisualViewport;
  let element = document.elementFromPoint(offsetLeft + ratioX * width, offsetTop + ratioY * height);
  while (element && !isControl(roleOf(element))) element = element.parentElement;
  if (!element) return null;
  const box = element.getBoundingClientRect();
  return {
    handle: handleOf(element),
    role: roleOf(element),
    frame: [box.x - offsetLeft, box.y - offsetTop, box.width, box.height].map((it) => it * scale),
    id: wellFormed(element.getAttribute("data-testid") ?? undefined),
  };
}
