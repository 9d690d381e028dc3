import { useSyncExternalStore } from "react";

const narrow = matchMedia("(width < 56rem)");

function subscribe(changed: () => void): () => void {
  narrow.addEventListener("change", changed);
  return () => narrow.removeEventListener("change", changed);
}

/** Whether there is no room for panels beside the device, as in an editor's side bar. */
export function useNarrow(): boolean {
  return useSyncExternalStore(subscribe, () => narrow.matches);
}
