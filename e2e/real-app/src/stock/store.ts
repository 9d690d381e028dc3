import { create } from "zustand";

export interface Part {
  name: string;
  countedAt: number;
}

const NAMES = ["Bolts", "Brackets", "Hinges", "Nails", "Nuts", "Rivets", "Screws", "Washers"];

export const PARTS: Part[] = NAMES.map((name) => ({ name, countedAt: Date.now() }));

export const useReorders = create(() => ({ parts: [] as string[] }));

export function reorder(name: string) {
  const { parts } = useReorders.getState();
  // A planted bug: the list is changed in place, so no subscriber sees a new value.
  parts.push(name);
  useReorders.setState({ parts });
}
