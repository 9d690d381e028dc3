import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { api } from "@/lib/api";
import { queryClient } from "@/lib/query-client";

export interface Order {
  id: number;
  title: string;
  cents: number;
  customer: string;
}

interface Page {
  orders: Order[];
  next: number | null;
}

const refresh = () => queryClient.invalidateQueries({ queryKey: ["orders"] });

export function useOrders(search: string) {
  return useInfiniteQuery({
    queryKey: ["orders", search],
    queryFn: ({ pageParam }) =>
      api<Page>("GET", `/orders?from=${pageParam}&search=${encodeURIComponent(search)}`),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
}

export function useCreateOrder() {
  return useMutation({
    mutationFn: (draft: object) => api<Order>("POST", "/orders", draft),
    onSuccess: refresh,
  });
}

export function useDeleteOrder() {
  return useMutation({
    mutationFn: (order: Order) => api("DELETE", `/orders/${order.id}`),
    onSuccess: refresh,
  });
}
