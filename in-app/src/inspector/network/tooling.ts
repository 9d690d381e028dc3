// Tells the app's own traffic from that of Metro and the developer tools.

/** An app's API routes may be on Metro's host too. */
const METRO_PATH =
  /^\/(symbolicate|status|logs|hot|message|events|reload|open-[\w-]+|agent-simulator\/servers)$|^\/(inspector|assets|_expo|expo-dev-plugins)\/|\.(bundle|map)($|\/\/)/;
const REACT_DEVTOOLS = /^ws:\/\/[^/]+:8097\/?$/;
const BUNDLE_HOST = /https?:\/\/([^/\s]+)\/\S*\.bundle/;

const metroHosts = new Set<string>();
let isOurs = false;

/** For the bridge's own traffic, and for the `XMLHttpRequest` that a `fetch` is built on. */
export function unrecorded<T>(work: () => T): T {
  const before = isOurs;
  isOurs = true;
  try {
    return work();
  } finally {
    isOurs = before;
  }
}

export function isUnrecorded(): boolean {
  return isOurs;
}

/** The stack of a call names the Metro that served its code. */
export function isTooling(url: string, stack: string): boolean {
  const metro = BUNDLE_HOST.exec(stack)?.[1];
  if (metro) metroHosts.add(metro);
  const [, host, path = ""] = /^(?:http|ws)s?:\/\/([^/?#]+)([^?#]*)/i.exec(url) ?? [];
  if (!host || REACT_DEVTOOLS.test(url)) return true;
  return metroHosts.has(host) && METRO_PATH.test(path);
}
