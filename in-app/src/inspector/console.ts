// Copies the console, and React Native's uncaught errors. Both still work as before.
//
// A debugger hears of each call too, but could read its objects only after they had changed.

import { CONSOLE_FRAME, type LogLevel } from "../generated/protocol";
import { consoleLine } from "../values/console-line";
import { isError } from "../values/show";
import { callStack } from "./call-stack";
import { notify } from "./notices";

const LEVELS = { debug: "debug", log: "info", info: "info", warn: "warn", error: "error" } as const;

type Handler = (...values: unknown[]) => void;

interface ErrorUtils {
  getGlobalHandler(): Handler;
  setGlobalHandler(handler: Handler): void;
}

/** React Native logs an uncaught error again, and one console method may call another. */
let depth = 0;

export function watchConsole(): void {
  Object.entries(LEVELS).forEach(([method, level]) => {
    Reflect.set(console, method, copying(level, Reflect.get(console, method)));
  });
  const errors = Reflect.get(globalThis, "ErrorUtils") as ErrorUtils | undefined;
  errors?.setGlobalHandler(copying("error", errors.getGlobalHandler(), 1));
}

function copying(level: LogLevel, original: Handler, shown?: number): Handler {
  // The name tells a server that it has had this call already. Hermes takes it from the source.
  function __agentSimulatorConsole(...values: unknown[]) {
    try {
      if (depth++ === 0) copy(level, values.slice(0, shown));
      original.apply(console, values);
    } finally {
      depth--;
    }
  }
  const named: Record<typeof CONSOLE_FRAME, Handler> = { __agentSimulatorConsole };
  return Object.assign(named[CONSOLE_FRAME], original);
}

function copy(level: LogLevel, values: unknown[]): void {
  // An error's own stack leads to the throw rather than to the report.
  const thrown = values.find(isError)?.stack ?? "";
  notify({ type: "log", level, message: consoleLine(values), stack: `${thrown}\n${callStack()}` });
}
