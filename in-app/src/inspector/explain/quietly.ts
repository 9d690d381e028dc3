/**
 * For recording that runs inside the app's own calls. State can be a proxy that refuses to be read,
 * and such a failure must neither stop a handler nor be logged as the app's.
 */
export function quietly(record: () => void): void {
  try {
    record();
  } catch {
    // The account lacks this one entry.
  }
}
