// A list's cells, known by the `item` prop that `renderItem` is given.

import { ownValue, type Props } from "./fiber";

const IDENTITY_FIELDS = ["id", "_id", "uuid", "guid", "uid", "key", "slug", "sku"];

export interface Cell {
  /** The outermost component that has the item. */
  id: number;
  item: unknown;
}

/** The cell that a component starts, or else the one around it. */
export function cellOf(
  id: number,
  props: Props,
  isKeyed: boolean,
  outer: Cell | null,
): Cell | null {
  const { item } = props;
  if (item === undefined || item === outer?.item) return outer;
  // Inside a cell, a part of the row may call its own data `item` too.
  const isListed = isKeyed || typeof props.renderItem === "function";
  return !outer || isListed ? { id, item } : outer;
}

/** A hash, which is short and keeps the app's data in the app. */
export function identityOf(item: unknown): string | undefined {
  // A grid's row is an array of items.
  const name = nameOf(Array.isArray(item) ? item[0] : item);
  if (name === undefined) return undefined;
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

function nameOf(item: unknown): string | undefined {
  const candidates = [item, ...IDENTITY_FIELDS.map((field) => ownValue(item, field))];
  const name = candidates.find((it) => typeof it === "string" || typeof it === "number");
  return name === undefined ? undefined : String(name);
}
