// What the pointer is over and what the person has pinned. A pin names an element and a component
// by identity, so its outline follows the screen, and only the newest pin's answer is kept.
import { create } from "zustand";
import type {
  ComponentNode,
  ElementView,
  Failure,
  Inspection,
  Ratio,
  StackEntry,
} from "@/generated/protocol";
import { componentKey, type Layer, subtreeEnd } from "@/layers/layer";
import { onMessage, request } from "@/link/socket";
import { onDeviceChange } from "./device";
import { Refusal } from "./notice";
import { useTrees } from "./trees";

/** What a click on the screen does. `assert` adds an assertion to the flow being recorded. */
export type Mode = "drive" | "inspect" | "assert";

export interface Pin {
  /** Rises with each choice that the person makes, and not as the pin is kept fresh. */
  pick: number;
  /** The layer as it was when picked. */
  layer: Layer;
  element?: ElementView;
  componentId?: number;
  /** The owner that the person chose instead. */
  ownerId?: number;
  /** Null while it is being read. */
  details: { inspection?: Inspection | null; problem?: Failure } | null;
}

interface Selection {
  mode: Mode;
  hovered: Layer | null;
  pin: Pin | null;
  /** The instances of a source line, as an agent or an editor asked. */
  highlights: ComponentNode[];
  /** How many components the last inspection went through. */
  lastStackDepth: number | null;
}

let picks = 0;
let refreshes = 0;

const NOTHING = { hovered: null, pin: null, highlights: [] };

export const useSelection = create<Selection>(() => ({
  ...NOTHING,
  mode: "drive",
  lastStackDepth: null,
}));

export function setMode(mode: Mode): void {
  useSelection.setState({ mode, hovered: null });
}

export function toggleInspect(): void {
  setMode(useSelection.getState().mode === "inspect" ? "drive" : "inspect");
}

export function hover(hovered: Layer | null): void {
  if (useSelection.getState().hovered !== hovered) useSelection.setState({ hovered });
}

export function unpin(): void {
  useSelection.setState({ pin: null, highlights: [] });
  // If the server is away, it has no selection to forget.
  request({ kind: "select" }).catch(() => {});
}

/** Leaves Inspect, else unpins. Returns whether there was anything to cancel. */
export function cancel(): boolean {
  const { mode, pin, highlights } = useSelection.getState();
  if (mode !== "drive") setMode("drive");
  else if (pin || highlights.length > 0) unpin();
  else return false;
  return true;
}

/** The accessibility element that a component draws, if it draws exactly one at its top. */
function elementOf(componentId: number): ElementView | undefined {
  const { elements, components } = useTrees.getState();
  const start = components?.nodes.findIndex(({ id }) => id === componentId) ?? -1;
  if (!elements || !components || start < 0) return undefined;
  const subtree = components.nodes.slice(start, subtreeEnd(components.layers, start));
  const ids = new Set(subtree.map(({ id }) => id));
  const inside = (element?: ElementView) => ids.has(element?.origin?.componentId ?? -1);
  const tops = elements.nodes.filter(
    (it) => inside(it) && !inside(elements.nodes[it.parent ?? -1]),
  );
  return tops.length === 1 ? tops[0] : undefined;
}

/** Pins a layer of either tree. `at` finds its component where the trees are not joined. */
export async function select(layer: Layer, at?: Ratio, pick = ++picks): Promise<void> {
  const { elements, components } = useTrees.getState();
  const component = components?.nodes.find(({ id }) => componentKey(id) === layer.key);
  const element = component
    ? elementOf(component.id)
    : elements?.nodes.find(({ key }) => key === layer.key);
  const componentId = component?.id ?? element?.origin?.componentId;
  const pin: Pin = { pick, layer, element, componentId, details: null };
  useSelection.setState({ pin, highlights: [] });

  let details: NonNullable<Pin["details"]>;
  try {
    details = { inspection: await request({ kind: "select", componentId, at }) };
  } catch (error) {
    details = error instanceof Refusal ? { problem: error.failure } : {};
  }
  if (useSelection.getState().pin !== pin) return;
  const stack = details.inspection?.stack ?? [];
  useSelection.setState({
    pin: { ...pin, details, componentId: componentId ?? nearestOwn(stack)?.componentId },
    lastStackDepth: stack.length,
  });
  // The trees may have moved on during the wait.
  if (useTrees.getState().elements === elements) return;
  completePin();
  await refreshPin();
}

/** Leads with one of the pin's owners, here and for agents. */
export function chooseOwner(ownerId: number): void {
  useSelection.setState(({ pin }) => ({ pin: pin && { ...pin, ownerId, pick: ++picks } }));
  // An owner that has gone is no selection, which is what the server then holds.
  request({ kind: "select", componentId: ownerId }).catch(() => {});
}

/** An element may be pinned before the trees are joined, and then gets its component later. */
function completePin(): void {
  const { pin } = useSelection.getState();
  if (!pin?.details || pin.details.inspection) return;
  const element = useTrees.getState().elements?.nodes.find(({ key }) => key === pin.layer.key);
  if (element?.origin && element !== pin.element) void select(pin.layer, undefined, pin.pick);
}

/** Props change with the screen, and lines with an edit. Only the newest answer is kept. */
async function refreshPin(): Promise<void> {
  const { layer, details } = useSelection.getState().pin ?? {};
  const componentId = details?.inspection?.stack[0]?.componentId;
  if (componentId === undefined) return;
  const number = ++refreshes;
  // A component that has gone keeps what was last known of it.
  const inspection = await request({ kind: "reinspect", componentId }).catch(() => null);
  const { pin } = useSelection.getState();
  if (!inspection || !pin || pin.layer !== layer || number !== refreshes) return;
  if (JSON.stringify(inspection) === JSON.stringify(pin.details?.inspection)) return;
  useSelection.setState({ pin: { ...pin, details: { inspection } } });
}

function nearestOwn(stack: StackEntry[]): StackEntry | undefined {
  return stack.find(({ source }) => source && !source.library) ?? stack[0];
}

/**
 * The entry that a pin leads with: the chosen owner, else the line that tells an element from others
 * drawn by the same shared component, else the component itself.
 */
export function pinnedEntry(pin: Pin): StackEntry | undefined {
  const { stack = [], usedAt } = pin.details?.inspection ?? {};
  const withId = (id?: number) => stack.find(({ componentId }) => componentId === id);
  const isUse = ({ source }: StackEntry) => JSON.stringify(source) === JSON.stringify(usedAt);
  const use = usedAt && pin.layer.key === pin.element?.key ? stack.find(isUse) : undefined;
  return withId(pin.ownerId) ?? use ?? withId(pin.componentId) ?? nearestOwn(stack);
}

/** A layer as it is now; undefined once it has left its tree. */
function useLiveLayer(key: string | undefined): Layer | undefined {
  return useTrees(({ elements, components }) => {
    const named = (layer: Layer) => layer.key === key;
    return key ? (elements?.layers.find(named) ?? components?.layers.find(named)) : undefined;
  });
}

export const usePinnedLayer = () => useLiveLayer(useSelection(({ pin }) => pin?.layer.key));
export const useHoveredLayer = () => useLiveLayer(useSelection(({ hovered }) => hovered?.key));

export function followSelection(): void {
  onMessage("highlight", ({ instances }) => useSelection.setState({ highlights: instances }));
  onMessage("elements", completePin);
  onMessage("elements", refreshPin);
  onDeviceChange(() => useSelection.setState({ ...NOTHING, mode: "drive" }));
}
