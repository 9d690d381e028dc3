// On the web, the page's query tunes the app: `?rows=2000&api=http://localhost:4000/stock`.

import { Platform } from "react-native";

const MIN_ROWS = 200;
const MAX_ROWS = 2000;

function query(name: string): string | null {
  return Platform.OS === "web" ? new URLSearchParams(window.location.search).get(name) : null;
}

export const rowCount = Math.min(Math.max(Number(query("rows")) || 0, MIN_ROWS), MAX_ROWS);

/** Metro's own status page is the default, so the app needs no server besides it. */
export const apiUrl =
  query("api") ?? (Platform.OS === "web" ? "/status" : "http://localhost:8081/status");
