// Copies the console, and React Native's uncaught errors. Both still work as before.
//
// A debugger hears of each call too, but could read its objects only after they had changed.

import { CONSOLE_FRAME, type Fault, type LogLevel } from "../generated/protocol";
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
/** The error that is being handled, until a console call has told of it. */
let handled: { error: unknown; fault: Fault } | undefined;
let lastLogged: unknown;

export function watchConsole(): void {
  Object.entries(LEVELS).forEach(([method, level]) => {
    Reflect.set(console, method, copying(level, Reflect.get(console, method)));
  });
  const errors = Reflect.get(globalThis, "ErrorUtils") as ErrorUtils | undefined;
  errors?.setGlobalHandler(copying("error", errors.getGlobalHandler(), copyUncaught));
}

/** Runs a handler of `error`, and tells of the error once, whether or not the handler logs it. */
export function handling(error: unknown, fault: Fault, handle: () => void): void {
  const outer = handled;
  handled = { error, fault };
  try {
    handle();
  } finally {
    if (handled) tell(error, fault);
    handled = outer;
  }
}

export function tell(error: unknown, fault: Fault): void {
  send("error", fault === "uncaught" ? ["Uncaught", error] : [error], fault);
}

/** The last `Error` that the console was given as an error, since the last call. */
export function takeLoggedError(): unknown {
  const error = lastLogged;
  lastLogged = undefined;
  return error;
}

function copying(level: LogLevel, original: Handler, copier = copy): Handler {
  // The name tells a server that it has had this call already. Hermes takes it from the source.
  function __agentSimulatorConsole(...values: unknown[]) {
    try {
      if (depth++ === 0) copier(level, values);
      original.apply(console, values);
    } finally {
      depth--;
    }
  }
  const named: Record<typeof CONSOLE_FRAME, Handler> = { __agentSimulatorConsole };
  return Object.assign(named[CONSOLE_FRAME], original);
}

function copy(level: LogLevel, values: unknown[]): void {
  const about = handled && (level === "error" || values.includes(handled.error)) ? handled : null;
  if (about) handled = undefined;
  else if (level === "error") lastLogged = values.find(isError) ?? lastLogged;
  send(level, values, about?.fault ?? null, about?.error);
}

function copyUncaught(level: LogLevel, [error, isFatal]: unknown[]): void {
  const fault = handled?.fault ?? (isFatal === false ? null : "uncaught");
  handled = undefined;
  send(level, [error], fault);
}

function send(level: LogLevel, values: unknown[], fault: Fault | null, error?: unknown): void {
  // An error's own stack leads to the throw rather than to the report.
  const thrown = [error, ...values].find(isError)?.stack ?? "";
  const stack = `${thrown}\n${callStack()}`;
  notify({ type: "log", level, message: consoleLine(values), fault, stack });
}
