// The numbers by which the server names a page's nodes. The page itself is 0.

const handles = new WeakMap<Node, number>();
let lastHandle = 0;
let listed = new Map<number, Node>();

export function forgetListedNodes() {
  listed = new Map();
}

export function handleOf(node: Node): number {
  if (!handles.has(node)) handles.set(node, ++lastHandle);
  return handles.get(node) as number;
}

/** Keeps the way back to a node that the server may act on directly, until the next reading. */
export function listNode(node: Node) {
  listed.set(handleOf(node), node);
}

export function elementWith(handle: number): Element | undefined {
  const node = handle === 0 ? document.scrollingElement : listed.get(handle);
  return node?.isConnected ? (node as Element) : undefined;
}
