import { create } from "zustand";
import { queryClient } from "@/lib/query-client";

interface Session {
  /** Undefined until storage has been read, which the server's render cannot do. */
  token?: string | null;
  restore(): void;
  signIn(token: string): void;
  signOut(): void;
}

export const useSession = create<Session>((set) => ({
  restore: () => set({ token: globalThis.localStorage?.getItem("token") ?? null }),
  signIn(token) {
    globalThis.localStorage?.setItem("token", token);
    queryClient.clear();
    set({ token });
  },
  signOut() {
    globalThis.localStorage?.removeItem("token");
    set({ token: null });
  },
}));
