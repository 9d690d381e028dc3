// Runs in the app's page, and reads its DOM and its diagnostics. It shares no code with the
// product, changes nothing and starts no timer, so settling cannot notice it.

export interface HandlerRun {
  name: string;
  item?: string;
}

export interface AppState {
  busy: boolean;
  orderList: {
    search: string;
    packed: number[];
    viewing?: { title: string };
    deleting?: { title: string };
  };
  people?: { name: string; followed: boolean }[];
  messages?: { subject: string }[];
  tasks: { done: string[] };
  settings: Record<string, string | boolean>;
  profile: { name: string; email: string; city: string; code: string[] };
}

export interface Place {
  /** The centre, in points. */
  x: number;
  y: number;
  /** The part that the screen's edges and scroll views leave, from 0 to 1. */
  shown: number;
}

export interface PageText extends Place {
  text: string;
}

export interface PageControl extends Place {
  /** Lasts as long as the DOM element, so it tells when a list has recycled a view. */
  node: number;
  role: string;
  /** The first text inside it. */
  text: string;
  ariaLabel: string;
  /** The first text outside it, in the smallest container that has any. */
  beside: string;
  value: string;
  placeholder: string;
  /** The part of nine points across it at which a touch would reach it. */
  touchable: number;
}

export interface Page {
  path: string;
  width: number;
  height: number;
  handlerRuns: HandlerRun[];
  state: AppState;
  /** Grows with every change to the DOM. */
  mutations: number;
  /** All text that is mounted, inactive screens included. */
  texts: PageText[];
  /** Those of the active screen and its layers. */
  controls: PageControl[];
  scrollers: { axis: "x" | "y"; offset: number; end: number }[];
}

declare const shopkeeper: { events: HandlerRun[]; state(): AppState } | undefined;

const CONTROLS = 'button, a, input, [tabindex="0"]';
const ACROSS = [0.15, 0.5, 0.85];

const nodes = new Map<Element, number>();
let mutations = 0;
new MutationObserver(() => mutations++).observe(document, {
  attributes: true,
  characterData: true,
  childList: true,
  subtree: true,
});

/** Without icon glyphs, and with plain spaces, as a person would type it. */
function ownText(element: Element): string {
  const parts = [...element.childNodes].map((node) => (node instanceof Text ? node.data : ""));
  return parts
    .join("")
    .replace(/\p{Co}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

const isActive = (element: Element) =>
  element.checkVisibility() && !element.closest('[aria-hidden="true"]');

function place(element: Element): Place {
  const box = element.getBoundingClientRect();
  const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  if (!isActive(element) || box.width * box.height === 0) return { ...centre, shown: 0 };
  const clips = [box, new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflow !== "visible") clips.push(outer.getBoundingClientRect());
  }
  const span = (from: "left" | "top", to: "right" | "bottom") =>
    Math.max(0, Math.min(...clips.map((c) => c[to])) - Math.max(...clips.map((c) => c[from])));
  const shown = (span("left", "right") * span("top", "bottom")) / (box.width * box.height);
  return { ...centre, shown: Math.round(shown * 100) / 100 };
}

function touchable(element: Element): number {
  const { x, y, width, height } = element.getBoundingClientRect();
  const hits = ACROSS.flatMap((right) =>
    ACROSS.map((down) => document.elementFromPoint(x + width * right, y + height * down)),
  );
  return hits.filter((hit) => element.contains(hit)).length / hits.length;
}

function describe(element: Element, texts: Element[]): PageControl {
  const outside = texts.filter((text) => !element.contains(text));
  const inside = texts.find((text) => element.contains(text));
  let beside: Element | undefined;
  for (let outer = element.parentElement; outer && !beside; outer = outer.parentElement) {
    const container = outer;
    beside = outside.find((text) => container.contains(text));
  }
  if (!nodes.has(element)) nodes.set(element, nodes.size);
  const input = element instanceof HTMLInputElement ? element : undefined;
  const where = place(element);
  return {
    ...where,
    node: nodes.get(element) ?? -1,
    role: element.getAttribute("role") ?? (input ? "textfield" : ""),
    text: inside ? ownText(inside) : "",
    ariaLabel: element.getAttribute("aria-label") ?? "",
    beside: beside ? ownText(beside) : "",
    value: input?.value ?? "",
    placeholder: input?.placeholder ?? "",
    touchable: where.shown > 0 ? touchable(element) : 0,
  };
}

function scrolling(element: Element): Page["scrollers"] {
  const { overflowX, overflowY } = getComputedStyle(element);
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  if (overflowX === "auto")
    return [{ axis: "x", offset: scrollLeft, end: scrollWidth - clientWidth }];
  if (overflowY === "auto")
    return [{ axis: "y", offset: scrollTop, end: scrollHeight - clientHeight }];
  return [];
}

/** Nothing, until the app's code has run. */
export function read(): Page | undefined {
  if (typeof shopkeeper === "undefined") return undefined;
  const elements = [...document.querySelectorAll("#root *")];
  const texts = elements.filter(ownText);
  const active = elements.filter(isActive);
  const activeTexts = texts.filter(isActive);
  return {
    path: location.pathname,
    width: innerWidth,
    height: innerHeight,
    handlerRuns: shopkeeper.events,
    state: shopkeeper.state(),
    mutations,
    texts: texts.map((element) => ({ text: ownText(element), ...place(element) })),
    controls: active
      .filter((element) => element.matches(CONTROLS))
      .map((element) => describe(element, activeTexts)),
    scrollers: active.flatMap(scrolling).filter(({ end }) => end > 0),
  };
}

/** Cheap, and the same twice only if nothing moved in between. Nothing, while the app loads. */
export function motion(): string | undefined {
  if (typeof shopkeeper === "undefined" || shopkeeper.state().busy) return undefined;
  const offsets = [...document.querySelectorAll("#root div")].map(
    (e) => e.scrollTop + e.scrollLeft,
  );
  const isAnimating = document.getAnimations().some(({ playState }) => playState === "running");
  return isAnimating ? undefined : `${mutations} ${offsets.filter(Boolean)}`;
}

export const handlerCount = () =>
  typeof shopkeeper === "undefined" ? 0 : shopkeeper.events.length;
