// Fabric's shadow tree: as React builds it, and once it is laid out.

export type Box = [left: number, top: number, width: number, height: number];
export type Size = [width: number, height: number];
export type Point = [x: number, y: number];

// biome-ignore lint/suspicious/noExplicitAny: props come from React Native's own validation
export type Props = Record<string, any>;

export interface ShadowNode {
  tag: number;
  name: string;
  props: Props;
  fiber?: unknown;
  children: ShadowNode[];
}

export interface Placed {
  node: ShadowNode;
  /** With what was set outside React, as by an animation. */
  props: Props;
  /** In its parent, before any transform or scrolling. */
  frame: Box;
  scrolled: Point;
  parent?: Placed;
  children: Placed[];
}

export function textOf(node: ShadowNode): string {
  return node.props.text ?? node.children.map(textOf).join("");
}

export function contains([left, top, width, height]: Box, [x, y]: Point): boolean {
  return x >= left && y >= top && x <= left + width && y <= top + height;
}
