export interface AnalyticsEvent {
  name: string;
  item?: string;
}

/** Kept in memory: sending them would add a request to every press. */
export const events: AnalyticsEvent[] = [];

/** Notes that a handler ran, and for which item. */
export function track(name: string, item?: string) {
  events.push({ name, item });
}
