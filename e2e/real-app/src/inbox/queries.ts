import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/lib/api";
import { queryClient } from "@/lib/query-client";

export interface Message {
  id: number;
  subject: string;
  sender: string;
  read: boolean;
}

export function useMessages() {
  return useQuery({ queryKey: ["messages"], queryFn: () => api<Message[]>("GET", "/messages") });
}

/** Without an id, marks every message. */
export function useMarkMessages() {
  return useMutation({
    mutationFn: (change: { id?: number; read: boolean }) => api("PATCH", "/messages", change),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["messages"] }),
  });
}
