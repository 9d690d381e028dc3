// `fetch`, whether it is the browser's, React Native's or Expo's.

import type { Outcome } from "../../generated/protocol";
import { registry } from "../modules";
import { copiedBody, givenBody, readWhole } from "./bodies";
import { type Exchange, failure, type HeaderList, openExchange } from "./exchange";
import { isUnrecorded, unrecorded } from "./tooling";
import { type Wait, waits } from "./waits";

type Fetch = typeof fetch;

const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
const EXPO_FETCH = /(^|\/)expo\/(src|build)\/winter\/fetch\/fetch\.[jt]s$/;
const BODILESS_STATUSES = [204, 205, 304];

let enclosing: Exchange | undefined;

/** React Native builds its `fetch` on an `XMLHttpRequest`, which alone learns why it failed. */
export function enclosingFetch(): Exchange | undefined {
  return enclosing;
}

export function watchFetch(): void {
  globalThis.fetch = watched(globalThis.fetch);
}

/** `import { fetch } from "expo/fetch"` does not go through the global. */
export function watchExpoFetch(): void {
  registry()?.forEach((module) => {
    if (!EXPO_FETCH.test(module.verboseName ?? "")) return;
    const wrap = () => {
      const { exports } = module.publicModule;
      Reflect.set(exports, "fetch", watched(exports.fetch as Fetch));
    };
    const { factory } = module;
    if (module.isInitialized) wrap();
    module.factory = (...values) => {
      factory?.(...values);
      wrap();
    };
  });
}

function watched(original: Fetch): Fetch {
  const fetch: Fetch = (...values) => {
    if (isUnrecorded()) return original(...values);
    const [input, init] = values;
    const request = typeof input === "object" && input && "url" in input ? input : undefined;
    const method = String(init?.method ?? request?.method ?? "GET").toUpperCase();
    const exchange = openExchange("fetch", method, String(request?.url ?? input));
    const wait = waits.begin({ isTooling: !exchange });
    const pass = () => {
      enclosing = exchange;
      try {
        return unrecorded(() => original(...values));
      } finally {
        enclosing = undefined;
      }
    };
    const answer = exchange ? recorded(exchange, wait, request, init, pass) : pass();
    return answer.then((response) => waitForReaders(response, wait)).finally(() => wait.end());
  };
  return Object.assign(fetch, original);
}

function recorded(
  exchange: Exchange,
  wait: Wait,
  request: Request | undefined,
  init: RequestInit | undefined,
  pass: () => Promise<Response>,
): Promise<Response> {
  const signal = init?.signal ?? request?.signal;
  let reason = failure("other");
  const answer = new Promise<Response>((resolve, reject) => {
    const abort = () => reject(signal?.reason ?? named("AbortError", "Aborted"));
    const hasOwnBody = request && !init?.body && !/^(GET|HEAD)$/.test(request.method);
    const body = hasOwnBody ? copiedBody(request) : givenBody(init?.body);
    signal?.addEventListener("abort", abort);
    exchange.send(headerList(init?.headers ?? request?.headers), body, (outcome) => {
      signal?.removeEventListener("abort", abort);
      if (outcome.type === "pass") return resolve(pass());
      if (signal?.aborted) return abort();
      if (outcome.type === "respond") return resolve(stubResponse(outcome, exchange.url));
      reason = outcome.failure;
      reject(new TypeError("Network request failed"));
    });
  });
  const succeed = (response: Response) => {
    exchange.answered(response.status, headerList(response.headers));
    // An action's result shows the start of an error's body, which the app may never read.
    const reading = response.status >= 400 ? waits.begin({ after: wait }) : undefined;
    copiedBody(response).then((body) => {
      exchange.end(body);
      reading?.end();
    });
    return response;
  };
  return answer.then(succeed, (error) => {
    const cause = signal?.reason?.name === "TimeoutError" ? "timeout" : "cancelled";
    const said = { ...reason, detail: reason.detail || String(error?.message ?? error) };
    exchange.fail(signal?.aborted ? failure(cause) : said, wait);
    throw error;
  });
}

function named(name: string, message: string): Error {
  return Object.assign(new Error(message), { name });
}

function headerList(headers: HeadersInit | undefined): HeaderList {
  const list: HeaderList = [];
  try {
    new Headers(headers).forEach((value, name) => void list.push([name, value]));
  } catch {
    // The real `fetch` refuses them too, in its own words.
  }
  return list;
}

function stubResponse(stub: Extract<Outcome, { type: "respond" }>, url: string): Response {
  const { status, headers, body } = stub;
  const response = new Response(BODILESS_STATUSES.includes(status) ? null : body, {
    status,
    headers,
  });
  Object.defineProperty(response, "url", { value: url, configurable: true });
  // Expo's responses can be streamed, and React Native's class cannot.
  if (response.body === undefined && typeof ReadableStream === "function") {
    const start = (stream: ReadableStreamDefaultController) => {
      stream.enqueue(new TextEncoder().encode(body));
      stream.close();
    };
    Object.defineProperty(response, "body", { value: new ReadableStream({ start }) });
  }
  return response;
}

/** A fetch resolves with the headers; the body may take much longer. */
function waitForReaders(response: Response, request: Wait): Response {
  BODY_READERS.forEach((name) => {
    const read = Reflect.get(response, name) as (() => Promise<unknown>) | undefined;
    if (!read) return;
    const value = () => {
      readWhole.add(response);
      const wait = waits.begin({ after: request });
      return read.call(response).finally(() => wait.end());
    };
    Reflect.defineProperty(response, name, { value, configurable: true, writable: true });
  });
  return response;
}
