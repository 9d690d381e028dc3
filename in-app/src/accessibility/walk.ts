// Visits every rendered element, through open shadow roots and same-origin frames, and notes its
// meaning, frame and paint order. It only reads, so layout runs at most once.

import { type Box, EVERYWHERE, intersection, isVisible, shifted } from "./box";
import { type CaptionOf, indexCaptions } from "./captions";
import { childrenOf, is, shownText } from "./content";
import { assignLayers, isolates, newStack, type Stack } from "./paint";
import { isControl, isField, kindOf, type Semantics, semanticsOf } from "./semantics";

export type Visited = Semantics & {
  source: Node;
  box: Box;
  children: Visited[];
  layer?: number;
  takesTouches?: boolean;
  /** Out of the flow, and so able to lie over other elements. */
  floats?: boolean;
  scrollable?: boolean;
};

/** What an element passes down to those inside it. */
type Surroundings = {
  /** Where this document's viewport begins. */
  x: number;
  y: number;
  /** What `overflow: hidden` leaves, for elements in the flow and for absolute ones. */
  clip: Box;
  absoluteClip: Box;
  flowStack: Stack;
  isolatingStack: Stack;
  rootStack: Stack;
  cursor: string;
  captionOf: CaptionOf;
};

const TOP_LAYER = 2 ** 31;
const OPAQUE_TAGS = new Set(["svg", "select", "video", "canvas", "img", "progress", "meter"]);

export function walkDocument(): Visited[] {
  const stack = newStack({}, 0);
  const found: Visited[] = [];
  visitChildren(document.body ?? document.documentElement, found, {
    x: 0,
    y: 0,
    clip: EVERYWHERE,
    absoluteClip: EVERYWHERE,
    flowStack: stack,
    isolatingStack: stack,
    rootStack: stack,
    cursor: "auto",
    captionOf: indexCaptions(),
  });
  assignLayers(stack, 0);
  return found;
}

const isWords = (node: Node) => node.nodeType === Node.TEXT_NODE && /\S/.test(node.nodeValue ?? "");

function visitChildren(element: Element, into: Visited[], around: Surroundings, shows = true) {
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) visit(child as Element, into, around);
    else if (shows && isWords(child)) visitLooseText(child, into, around);
  }
}

function visitLooseText(source: Node, into: Visited[], around: Surroundings) {
  const range = document.createRange();
  range.selectNodeContents(source);
  const box = intersection(shifted(range.getBoundingClientRect(), around.x, around.y), around.clip);
  const label = source.nodeValue?.trim().replace(/\s+/g, " ");
  if (isVisible(box)) into.push({ kind: "StaticText", label, source, box, children: [] });
}

function visit(element: Element, into: Visited[], around: Surroundings) {
  const style = getComputedStyle(element);
  const { display, position, cursor } = style;
  if (display === "none" || element.hasAttribute("inert")) return;
  if (display === "contents") return visitChildren(element, into, around);

  const clip =
    position === "fixed" ? EVERYWHERE : position === "absolute" ? around.absoluteClip : around.clip;
  let kind = kindOf(element);
  const invitesTaps = cursor === "pointer" && around.cursor !== "pointer" && !is(element, "label");
  if (kind === "Group" && invitesTaps && !element.querySelector("input")) kind = "GenericElement";
  const mayWrap = display === "inline" && (isControl(kind) || element.hasAttribute("data-testid"));
  const own = mayWrap ? largestLine(element) : element.getBoundingClientRect();
  const whole = shifted(own, around.x, around.y);
  const box = intersection(whole, clip);
  const shows = style.visibility === "visible" && isVisible(box);

  // Switches and check boxes are commonly a transparent input over a drawing.
  const isHidden =
    element.getAttribute("aria-hidden") === "true" ||
    (style.opacity === "0" && !is(element, "input"));

  const meaning =
    shows && !isHidden ? semanticsOf(element, kind, around.captionOf) : { kind: "Group" };
  const visited: Visited = Object.assign(meaning, { source: element, box, children: [] });
  visited.takesTouches = shows && style.pointerEvents !== "none";
  visited.floats = position !== "static" && position !== "relative";
  into.push(visited);

  const inside = { ...around, clip, cursor };
  stackUp(visited, element, style, inside);
  // What is hidden from assistive technology may still be a backdrop that takes touches.
  if (isHidden || isField(kind) || OPAQUE_TAGS.has(element.localName)) return;
  if (!confine(visited, element, style, inside)) return;

  if (is(element, "iframe")) visitFrame(element, visited, whole, inside);
  else if (shows && isParagraph(element)) visitParagraph(element, visited, inside);
  else visitChildren(element, visited.children, inside, shows);
}

/** The middle of the box around a link that wraps may lie on other words, or on another link. */
function largestLine(element: Element): DOMRect {
  const bySize = (a: DOMRect, b: DOMRect) => b.width * b.height - a.width * a.height;
  return [...element.getClientRects()].sort(bySize)[0] ?? element.getBoundingClientRect();
}

function stackUp(visited: Visited, element: Element, style: CSSStyleDeclaration, at: Surroundings) {
  const { position } = style;
  const confinesStacking = isolates(style, position);
  if (position === "static" && !confinesStacking) {
    at.flowStack.flow.push(visited);
    return;
  }
  const isOnTop = visited.floats && element.matches(":modal, :popover-open");
  const stack = newStack(visited, isOnTop ? TOP_LAYER : Number(style.zIndex) || 0);
  (isOnTop ? at.rootStack : at.isolatingStack).stacks.push(stack);
  at.flowStack = stack;
  if (confinesStacking) at.isolatingStack = stack;
}

/** Applies the element's overflow to `at`. False if nothing inside it can be scrolled into view. */
function confine(visited: Visited, element: Element, style: CSSStyleDeclaration, at: Surroundings) {
  const { overflowX, overflowY } = style;
  if (overflowX !== "visible" || overflowY !== "visible") {
    const scrolls = (overflow: string, excess: number) =>
      /auto|scroll/.test(overflow) && excess > 1;
    visited.scrollable =
      scrolls(overflowY, element.scrollHeight - element.clientHeight) ||
      scrolls(overflowX, element.scrollWidth - element.clientWidth);
    if (visited.scrollable && !isVisible(visited.box)) return false;
    if (visited.scrollable && /^(Group|GenericElement)$/.test(visited.kind)) {
      visited.kind = "ScrollArea";
    }
    at.clip = visited.scrollable ? EVERYWHERE : visited.box;
  }
  if (style.position !== "static") at.absoluteClip = at.clip;
  return true;
}

/** Whether it has words of its own, and nothing that would break them into blocks. */
function isParagraph(element: Element): boolean {
  if (element.shadowRoot || is(element, "slot") || is(element, "details")) return false;
  const isInline = (child: Element) => getComputedStyle(child).display.startsWith("inline");
  return [...element.childNodes].some(isWords) && [...element.children].every(isInline);
}

/** Its spans read as one text; only the controls and test ids among them stand alone. */
function visitParagraph(element: Element, visited: Visited, around: Surroundings) {
  const text = shownText(element);
  if (visited.kind === "Group" && (visited.label ?? text) === text) {
    visited.kind = "StaticText";
    visited.label = text;
  } else {
    const source = [...element.childNodes].find(isWords) ?? element;
    visited.children.push({
      kind: "StaticText",
      label: text,
      source,
      box: visited.box,
      children: [],
    });
  }
  const spans: Visited[] = [];
  for (const child of element.children) visit(child, spans, around);
  const standsAlone = (span: Visited): Visited[] =>
    span.id || !/^(Group|StaticText)$/.test(span.kind)
      ? [span]
      : span.children.flatMap(standsAlone);
  visited.children.push(...spans.flatMap(standsAlone));
}

function visitFrame(frame: HTMLIFrameElement, visited: Visited, whole: Box, around: Surroundings) {
  const page = frame.contentDocument;
  if (!page?.body) {
    visited.label ??= "Frame";
    visited.value = "not read: it belongs to another site";
    return;
  }
  visited.scrollable = true;
  visitChildren(page.body, visited.children, {
    ...around,
    x: whole.left + frame.clientLeft,
    y: whole.top + frame.clientTop,
    clip: EVERYWHERE,
    absoluteClip: EVERYWHERE,
  });
}
