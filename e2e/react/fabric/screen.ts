// What native containers make of their views: which of them show, and where a sheet lies. None of
// this reaches JavaScript.

import { isMeasuringRoot, movedFrame, pageBox, viewAt } from "./measuring.ts";
import type { Box, Placed, Point, ShadowNode, Size } from "./nodes.ts";

/** The strip that an iOS page sheet leaves above itself. */
const SHEET_GAP = 72;

export interface Window {
  size: Size;
  isIos: boolean;
}

/** The size that the native side gives a sheet's shadow node. */
export function sheetSize({ props }: ShadowNode, { size: [width, height], isIos }: Window): Size {
  const style = isIos && (props.stackPresentation ?? props.presentationStyle);
  if (!["modal", "pageSheet", "formSheet"].includes(style)) return [width, height];
  return [width, Math.round((height - SHEET_GAP) * (props.sheetAllowedDetents?.[0] ?? 1))];
}

export function shownChildren({ node, props, children }: Placed): Placed[] {
  const attached = children.filter((child) => child.props.activityState !== 0);
  if (node.name === "RNSScreenStack") return attached.slice(-1);
  if (!node.name.startsWith("RNSTabsHost")) return attached;
  const selected = props.navStateRequest.selectedScreenKey;
  return attached.filter((tab) => tab.props.screenKey === selected);
}

/** The top sheet, or else the root: all that touches and accessibility reach. */
export class Front {
  readonly view: Placed;
  /** Sheets rise from the bottom. */
  private top: number;

  constructor(root: Placed) {
    const roots = (view: Placed): Placed[] => [
      ...(isMeasuringRoot(view.node) ? [view] : []),
      ...shownChildren(view).flatMap(roots),
    ];
    this.view = roots(root).at(-1) ?? root;
    this.top = root.frame[3] - this.view.frame[3];
  }

  /** In the app's window. */
  boxOf(view: Placed): Box {
    const [left, top, width, height] = pageBox(view);
    return [left, top + this.top, width, height];
  }

  viewAt([x, y]: Point): Placed | undefined {
    const [left, top] = movedFrame(this.view);
    return viewAt(this.view, [x + left, y - this.top + top], shownChildren);
  }
}
