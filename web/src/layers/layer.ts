// One shape for the rows of both trees. Layers are listed depth first, so a parent always comes
// before its children and every pass over them is linear.
import type { ComponentNode, ElementView, RatioRect, Source } from "@/generated/protocol";

export interface Layer {
  /** Lasts while the element or component does. */
  key: string;
  /** The parent's index, or -1. */
  parent: number;
  kind: string;
  text: string | null;
  testId: string | null;
  source: Source | null;
  frame: RatioRect | null;
  library: boolean;
  /** What a search looks through, in lower case. */
  searchText: string;
}

export const componentKey = (id: number) => `c${id}`;

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `App.tsx:42`, or `App.tsx:42?` when the line may have moved. */
export function briefSource(source: Source): string {
  return `${fileName(source.fileName)}:${source.line0Based + 1}${source.stale ? "?" : ""}`;
}

function searchText(source: Source | null, ...words: (string | null | undefined)[]): string {
  return [...words, source && briefSource(source)].filter(Boolean).join(" ").toLowerCase();
}

export function elementLayers(elements: ElementView[]): Layer[] {
  return elements.map((element) => {
    const { kind, label, value, id, origin } = element;
    const source = origin?.usedAt ?? origin?.source ?? null;
    const text = label || origin?.text || value || element.placeholder || null;
    return {
      key: element.key,
      parent: element.parent ?? -1,
      kind,
      text,
      testId: id ?? null,
      source,
      frame: element.visible ?? null,
      library: false,
      searchText: searchText(
        source,
        kind,
        text,
        value,
        id && `#${id}`,
        origin?.componentName,
        origin?.usedAt && origin.source && briefSource(origin.source),
      ),
    };
  });
}

export function componentLayers(components: ComponentNode[]): Layer[] {
  const indexes = new Map<number | null, number>(components.map(({ id }, index) => [id, index]));
  // Older React gives no lines at all, and then nothing is known to be a library's.
  const hasLines = components.some(({ source }) => source && !source.library);
  const layers = components.map(({ id, parentId, componentName, text, testId, source, frame }) => ({
    key: componentKey(id),
    parent: indexes.get(parentId) ?? -1,
    kind: componentName,
    text,
    testId,
    source,
    frame,
    library: hasLines && (source?.library ?? true),
    searchText: "",
  }));
  nameAfterHosts(layers);
  for (const layer of layers) {
    const { source, kind, text, testId } = layer;
    layer.searchText = searchText(source, kind, text, testId && `#${testId}`);
  }
  return layers;
}

/** Text and test ids belong to hosts, which are folded, so an only child lends them upwards. */
function nameAfterHosts(layers: Layer[]): void {
  const children = new Uint32Array(layers.length);
  for (const { parent } of layers) children[parent] = (children[parent] ?? 0) + 1;
  for (const layer of layers.toReversed()) {
    const parent = layers[layer.parent];
    if (!parent || !layer.library || children[layer.parent] !== 1) continue;
    parent.text ??= layer.text;
    parent.testId ??= layer.testId;
  }
}

/** One past the last descendant of the layer at `index`. */
export function subtreeEnd(layers: Layer[], index: number): number {
  let end = index + 1;
  while ((layers[end]?.parent ?? -1) >= index) end++;
  return end;
}

/** The keys of a layer's ancestors, nearest first. */
export function ancestorKeys(layers: Layer[], key: string): string[] {
  const keys: string[] = [];
  const start = layers.find((layer) => layer.key === key);
  for (let up = start && layers[start.parent]; up; up = layers[up.parent]) keys.push(up.key);
  return keys;
}
