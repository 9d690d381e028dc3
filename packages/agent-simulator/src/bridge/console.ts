// Copies the app's console and its uncaught errors to the servers. Both still work as before.

import { wellFormedJson } from "../../../../in-app/src/inspector/notices";
import type { Notice } from "../../../../in-app/src/inspector/protocol";

const LEVELS = ["debug", "log", "info", "warn", "error"] as const;
const MAX_MESSAGE = 8_000;

type ErrorHandler = (error: unknown, fatal?: boolean) => void;

interface ErrorUtils {
  getGlobalHandler(): ErrorHandler;
  setGlobalHandler(handler: ErrorHandler): void;
}

let forwarding = false;
/** React Native logs an uncaught error again, and turning a value into text may log too. */
let depth = 0;

export function forwardConsole(send: (notice: string) => void): void {
  if (forwarding) return;
  forwarding = true;

  function copying<Values extends unknown[]>(
    level: string,
    original: (...values: Values) => void,
    shown = Number.POSITIVE_INFINITY,
  ) {
    return (...values: Values) => {
      try {
        if (depth++ === 0) send(wellFormedJson(notice(level, values.slice(0, shown))));
        original(...values);
      } finally {
        depth--;
      }
    };
  }

  LEVELS.forEach((level) => {
    console[level] = copying(level, console[level].bind(console));
  });
  const errors = Reflect.get(globalThis, "ErrorUtils") as ErrorUtils | undefined;
  errors?.setGlobalHandler(copying("error", errors.getGlobalHandler(), 1));
}

function notice(level: string, values: unknown[]): Notice {
  const error = values.find((value) => value instanceof Error) ?? new Error();
  const message = values.map(asText).join(" ").slice(0, MAX_MESSAGE);
  return { type: "log", level, message, stack: String(error.stack) };
}

function asText(value: unknown): string {
  try {
    const isData = typeof value === "object" && !(value instanceof Error);
    return isData ? JSON.stringify(value) : String(value);
  } catch {
    return "[object]";
  }
}
