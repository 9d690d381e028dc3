// `XMLHttpRequest`, in a browser and in React Native.

import type { Body, RequestFailure } from "../../generated/protocol";
import { BINARY, copiedBody, givenBody, textBody } from "./bodies";
import { type Exchange, failure, type HeaderList, openExchange, type Proceed } from "./exchange";
import { enclosingFetch } from "./fetch";
import { after, isHolding } from "./interception";
import { isUnrecorded } from "./tooling";
import { type Wait, waits } from "./waits";
import { forgetStubbedState, stubbing } from "./xhr-stub";

interface Opened {
  method: string;
  url: string;
  isAsync: boolean;
  headers: HeaderList;
  exchange?: Exchange;
  /** Set while it is held, when the real request knows of nothing to abort. */
  abortHeld?: () => void;
  /** Stops following it. */
  finish?: () => void;
}

const ENDINGS = ["load", "error", "timeout", "abort"];

const opened = new WeakMap<XMLHttpRequest, Opened>();

export function watchXmlHttpRequest(): void {
  precede("open", (xhr, [method, url, isAsync = true]) => {
    // Opening it again drops the request before, without an event.
    opened.get(xhr)?.finish?.();
    forgetStubbedState(xhr);
    const request = { method: String(method).toUpperCase(), url: String(url), isAsync: !!isAsync };
    opened.set(xhr, { ...request, headers: [] });
  });
  precede("setRequestHeader", (xhr, [name, value]) => {
    opened.get(xhr)?.headers.push([String(name).toLowerCase(), String(value)]);
  });
  precede("abort", (xhr) => opened.get(xhr)?.abortHeld?.());
  precede("__didCompleteResponse", (xhr, [id, error]) => {
    const exchange = opened.get(xhr)?.exchange;
    if (exchange && error && id === Reflect.get(xhr, "_requestId"))
      exchange.nativeError = `${error}`;
  });

  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (body) {
    const request = opened.get(this);
    if (request && isUnrecorded()) request.exchange = enclosingFetch();
    // One that is not ready to be sent throws.
    if (!request || request.finish || this.readyState !== 1 || isUnrecorded())
      send.call(this, body);
    else follow(this, request, body, () => send.call(this, body));
  };
}

function precede(name: string, observe: (xhr: XMLHttpRequest, values: unknown[]) => void): void {
  const original = Reflect.get(XMLHttpRequest.prototype, name);
  if (!original) return;
  Reflect.set(
    XMLHttpRequest.prototype,
    name,
    function (this: XMLHttpRequest, ...values: unknown[]) {
      observe(this, values);
      return Reflect.apply(original, this, values);
    },
  );
}

function follow(xhr: XMLHttpRequest, request: Opened, body: unknown, send: () => void): void {
  const exchange = openExchange("xhr", request.method, request.url);
  const wait = waits.begin({ source: xhr, isTooling: !exchange });
  let reason = failure("other", "Network request failed");
  let stopTimer: (() => void) | undefined;
  const stopHolding = () => {
    stopTimer?.();
    request.abortHeld = undefined;
  };
  const finish = (event?: Event) => {
    stopHolding();
    for (const type of ENDINGS) xhr.removeEventListener(type, finish);
    // The app may open it again in its own listener, which comes before ours.
    const unheard = xhr.readyState === XMLHttpRequest.DONE && xhr.status ? "load" : "abort";
    if (exchange) record(xhr, event?.type ?? unheard, exchange, reason, wait);
    request.finish = () => {};
    wait.end();
  };
  for (const type of ENDINGS) xhr.addEventListener(type, finish);
  Object.assign(request, { exchange, finish });

  const stub = stubbing(xhr, exchange?.url ?? "");
  if (exchange && request.isAsync && isHolding()) {
    request.abortHeld = () => stub.fail("abort");
    if (xhr.timeout > 0) stopTimer = after(xhr.timeout, () => stub.fail("timeout"));
  }
  const proceed: Proceed = (outcome) => {
    stopHolding();
    if (outcome.type === "pass") return send();
    if (outcome.type === "respond") return stub.respond(outcome);
    reason = outcome.failure;
    stub.fail("error");
  };
  try {
    if (exchange) exchange.send(request.headers, givenBody(body), proceed, request.isAsync);
    else send();
  } catch (error) {
    finish({ type: "error" } as Event);
    throw error;
  }
}

function record(
  xhr: XMLHttpRequest,
  ending: string,
  exchange: Exchange,
  reason: RequestFailure,
  wait: Wait,
): void {
  if (ending !== "load") {
    const cause = ending === "abort" ? "cancelled" : "timeout";
    exchange.fail(ending === "error" ? reason : failure(cause), wait);
    return;
  }
  const lines = (xhr.getAllResponseHeaders() ?? "").split("\r\n").filter(Boolean);
  const header = (line: string): HeaderList[0] => {
    const [name = "", ...value] = line.split(":");
    return [name, value.join(":").trim()];
  };
  const headers = lines.map(header);
  exchange.answered(xhr.status, headers);
  // Read now, since the app may use the object again.
  const body = new Promise<Body>((resolve) => resolve(responseBody(xhr, headers)));
  body.then(exchange.end, () => exchange.end(BINARY));
}

function responseBody(xhr: XMLHttpRequest, headers: HeaderList): Body | Promise<Body> {
  const { responseType, response } = xhr;
  if (responseType === "json") return textBody(JSON.stringify(response));
  if (typeof response === "string") return textBody(response);
  return responseType === "document" ? BINARY : copiedBody(new Response(response, { headers }));
}
