// The latest accessibility and React trees, each with its rows for the Layers panel.
import { create } from "zustand";
import type { ComponentNode, ElementView, Failure } from "@/generated/protocol";
import { componentLayers, elementLayers, type Layer } from "@/layers/layer";
import { onMessage } from "@/link/socket";
import { onTopicEnd } from "@/link/watch";
import { onDeviceChange } from "./device";

export interface Tree<Node> {
  nodes: Node[];
  /** In the same order as `nodes`. */
  layers: Layer[];
  problem: Failure | null;
}

interface Trees {
  elements?: Tree<ElementView>;
  components?: Tree<ComponentNode>;
}

export const useTrees = create<Trees>(() => ({}));

export function followTrees(): void {
  onMessage("elements", ({ elements: nodes, problem }) => {
    useTrees.setState({ elements: { nodes, layers: elementLayers(nodes), problem } });
  });
  onMessage("components", ({ components: nodes, problem }) => {
    useTrees.setState({ components: { nodes, layers: componentLayers(nodes), problem } });
  });
  onTopicEnd("elements", () => useTrees.setState({ elements: undefined }));
  onTopicEnd("components", () => useTrees.setState({ components: undefined }));
  onDeviceChange(() => useTrees.setState({}, true));
}
