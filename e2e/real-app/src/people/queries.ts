import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/lib/api";
import { queryClient } from "@/lib/query-client";

export interface Person {
  id: number;
  name: string;
  followed: boolean;
}

export function usePeople() {
  return useQuery({ queryKey: ["people"], queryFn: () => api<Person[]>("GET", "/people") });
}

export function useFollow() {
  return useMutation({
    mutationFn: ({ id, followed }: Person) => api("PATCH", `/people/${id}`, { followed }),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["people"] }),
  });
}
