// Lays a shadow tree out with the real Yoga. Only the sizes of text and of native controls are ours.

import Yoga, { Edge, Gutter, MeasureMode, type Node as YogaNode } from "yoga-layout";
import { type Placed, type Point, type Props, type ShadowNode, textOf } from "./nodes.ts";

/** What the native side knows of a view, beyond React's props. */
export interface NativeState {
  propsOf(node: ShadowNode): Props;
  scrollOf(node: ShadowNode): Point;
}

type Setter = (yoga: YogaNode, value: never) => void;

const EDGES = {
  "": Edge.All,
  Top: Edge.Top,
  Left: Edge.Left,
  Right: Edge.Right,
  Bottom: Edge.Bottom,
  Start: Edge.Start,
  End: Edge.End,
  Horizontal: Edge.Horizontal,
  Vertical: Edge.Vertical,
};
const GUTTERS = { gap: Gutter.All, rowGap: Gutter.Row, columnGap: Gutter.Column };
const AMOUNTS =
  "flex flexGrow flexShrink flexBasis width height minWidth minHeight maxWidth maxHeight aspectRatio";
/** Each prop whose value is a word, with the prefix of Yoga's constants for it. */
const KEYWORDS = {
  alignContent: "ALIGN",
  alignItems: "ALIGN",
  alignSelf: "ALIGN",
  display: "DISPLAY",
  flexDirection: "FLEX_DIRECTION",
  flexWrap: "WRAP",
  justifyContent: "JUSTIFY",
  overflow: "OVERFLOW",
  position: "POSITION_TYPE",
};

const SETTERS = new Map<string, Setter>();
for (const [side, edge] of Object.entries(EDGES)) {
  SETTERS.set(`padding${side}`, (yoga, value) => yoga.setPadding(edge, value));
  SETTERS.set(`margin${side}`, (yoga, value) => yoga.setMargin(edge, value));
  SETTERS.set(`border${side}Width`, (yoga, value) => yoga.setBorder(edge, value));
}
for (const side of ["", "Top", "Left", "Right", "Bottom", "Start", "End"] as const) {
  SETTERS.set(side.toLowerCase() || "inset", (yoga, value) => yoga.setPosition(EDGES[side], value));
}
for (const [prop, gutter] of Object.entries(GUTTERS)) {
  SETTERS.set(prop, (yoga, value) => yoga.setGap(gutter, value));
}
for (const prop of AMOUNTS.split(" ")) SETTERS.set(prop, (yoga, value) => set(yoga, prop, value));
for (const [prop, prefix] of Object.entries(KEYWORDS)) {
  SETTERS.set(prop, (yoga, word: string) => {
    const name = word.replace("nowrap", "no-wrap").toUpperCase().replace("-", "_");
    set(yoga, prop === "position" ? "positionType" : prop, Reflect.get(Yoga, `${prefix}_${name}`));
  });
}

const config = Yoga.Config.create();
// React Native keeps Yoga's old behaviour, and rounds to the device's pixels.
config.setErrata(Yoga.ERRATA_ALL);
config.setPointScaleFactor(2);

function set(yoga: YogaNode, prop: string, value: unknown): void {
  Reflect.get(yoga, `set${prop.charAt(0).toUpperCase()}${prop.slice(1)}`).call(yoga, value);
}

function sizeAsText(yoga: YogaNode, text: string, props: Props): void {
  const size = props.fontSize ?? 14;
  const length = [...text].length * size * 0.55;
  yoga.setMeasureFunc((room, mode) => {
    const width = mode === MeasureMode.Undefined ? length : Math.min(length, room);
    const lines = Math.min(Math.ceil(length / width) || 1, props.numberOfLines || 100);
    return { width, height: lines * (props.lineHeight ?? size * 1.2) };
  });
}

function yogaOf(node: ShadowNode, state: NativeState): YogaNode {
  const yoga = Yoga.Node.create(config);
  const props = state.propsOf(node);
  for (const [prop, value] of Object.entries(props)) {
    if (value != null) SETTERS.get(prop)?.(yoga, value as never);
  }
  if (node.name === "RCTText") {
    sizeAsText(yoga, textOf(node), props);
  } else if (node.name.includes("TextInput")) {
    sizeAsText(yoga, props.text || props.placeholder || "", { ...props, numberOfLines: 1 });
  } else if (node.name.includes("Switch")) {
    yoga.setWidth(51);
    yoga.setHeight(31);
  } else {
    for (const [at, child] of node.children.entries()) yoga.insertChild(yogaOf(child, state), at);
  }
  return yoga;
}

/** Every view by its tag, parents first. What `display: none` hides is left out. */
export function layOut(root: ShadowNode, state: NativeState): Map<number, Placed> {
  const all = new Map<number, Placed>();
  const place = (node: ShadowNode, yoga: YogaNode, parent?: Placed) => {
    const props = state.propsOf(node);
    if (props.display === "none") return;
    const { left, top, width, height } = yoga.getComputedLayout();
    const placed: Placed = {
      node,
      props,
      frame: [left, top, width, height],
      scrolled: state.scrollOf(node),
      parent,
      children: [],
    };
    all.set(node.tag, placed);
    parent?.children.push(placed);
    for (const [at, child] of node.children.slice(0, yoga.getChildCount()).entries()) {
      place(child, yoga.getChild(at), placed);
    }
  };
  const yoga = yogaOf(root, state);
  yoga.calculateLayout(undefined, undefined);
  place(root, yoga);
  yoga.freeRecursive();
  return all;
}
