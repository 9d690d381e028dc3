// The timeline and the app's logs. Each keeps only its newest entries.
import { create } from "zustand";
import type { NumberedLog, TimelineEvent } from "@/generated/protocol";
import { onMessage } from "@/link/socket";
import { onDeviceChange } from "./device";

const KEPT_ENTRIES = 2000;

interface Activity {
  timeline: TimelineEvent[];
  logs: NumberedLog[];
}

export const useActivity = create<Activity>(() => ({ timeline: [], logs: [] }));

export function followActivity(): void {
  onMessage("timeline", ({ events, past }) => {
    useActivity.setState(({ timeline }) => ({
      timeline: [...(past ? [] : timeline), ...events].slice(-KEPT_ENTRIES),
    }));
  });
  onMessage("logs", ({ entries, past }) => {
    useActivity.setState(({ logs }) => ({
      logs: [...(past ? [] : logs), ...entries].slice(-KEPT_ENTRIES),
    }));
  });
  onDeviceChange(() => useActivity.setState({ timeline: [], logs: [] }));
}
