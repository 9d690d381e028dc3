// What is under the pointer. The server decides, with the same screen model as agents and flows.
import type { Ratio } from "@/generated/protocol";
import { componentKey, type Layer } from "@/layers/layer";
import { request } from "@/link/socket";
import { hover, useSelection } from "@/state/selection";
import { useSettings } from "@/state/settings";
import { useTrees } from "@/state/trees";

const areaOf = ({ frame }: Layer) => (frame ? frame.width * frame.height : 0);

/** The layer at a point, from the tree that the Layers panel shows, unless the other is closer. */
export async function layerUnder(at: Ratio): Promise<Layer | null> {
  const { showLibrary, tree } = useSettings.getState();
  const isAsserting = useSelection.getState().mode === "assert";
  const withComponents = tree === "react" && !isAsserting;
  // While the server is away, nothing is under the pointer.
  const picked = await request({ kind: "pick", at, withComponents }).catch(() => null);
  const { elements, components } = useTrees.getState();
  const element = elements?.layers.find(({ key }) => key === picked?.element) ?? null;
  const component = picked?.components
    .map((id) => components?.layers.find(({ key }) => key === componentKey(id)))
    .find((layer) => layer && (showLibrary || !layer.library));
  if (isAsserting || !component) return element;
  // The two trees round their frames differently.
  const isCloser = !element || areaOf(component) < areaOf(element) * 0.95;
  return withComponents || isCloser ? component : element;
}

let pointer: Ratio | null = null;
let isAsking = false;

/** Outlines what is at a point. One question is out at a time, and then the newest place is asked. */
export async function hoverAt(at: Ratio | null): Promise<void> {
  pointer = at;
  if (!at) return hover(null);
  if (isAsking) return;
  isAsking = true;
  const layer = await layerUnder(at);
  isAsking = false;
  if (pointer && useSelection.getState().mode !== "drive") hover(layer);
  if (pointer && pointer !== at) await hoverAt(pointer);
}
