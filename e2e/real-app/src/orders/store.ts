import { create } from "zustand";
import type { Order } from "./queries";

interface OrderList {
  search: string;
  /** The ids of the ticked orders. */
  packed: number[];
  /** The order in the sheet. */
  viewing?: Order;
  /** The order that the dialog asks about. */
  deleting?: Order;
}

export const useOrderList = create<OrderList>(() => ({ search: "", packed: [] }));
export const updateOrderList = useOrderList.setState;

export function togglePacked(id: number) {
  updateOrderList(({ packed }) => ({
    packed: packed.includes(id) ? packed.filter((other) => other !== id) : [...packed, id],
  }));
}
