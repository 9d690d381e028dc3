// Counts the timers, animation frames and requests begun since the last mark. Work that older
// work begins, such as the next turn of a polling loop, is background and is not counted.

type Kind = "timer" | "frame" | "request";

/** Debounces and transitions are shorter; toasts and time-outs, which nobody waits for, longer. */
const LONGEST_AWAITED_TIMER_MS = 600;
const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];

const native = {
  setTimeout: window.setTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  cancelAnimationFrame: window.cancelAnimationFrame.bind(window),
  fetch: window.fetch.bind(window),
};

const open: Record<Kind, Set<unknown>> = { timer: new Set(), frame: new Set(), request: new Set() };
/** Some pages cancel every id up to their latest, which must not take these. */
const own = { frames: new Set<unknown>(), timers: new Set<unknown>() };
/** A sandboxed page calls no callback, though its promises still settle. */
const isScriptless = matchMedia("(scripting: none)").matches;
let inBackground = false;
let stirred = false;

export function forgetWork() {
  for (const keys of Object.values(open)) keys.clear();
}

export function pendingWork(): Record<Kind, number> {
  return { timer: open.timer.size, frame: open.frame.size, request: open.request.size };
}

/** Whether counted work ended, or a task was posted, since the last call. */
export function takeStirred(): boolean {
  const was = stirred;
  stirred = false;
  return was;
}

/** Resolves once the next frame is drawn, and the tasks queued before it have run. */
export async function nextFrame(): Promise<void> {
  if (isScriptless) return emptyAnimation();
  await ownTurn(own.frames, native.requestAnimationFrame);
  await ownTurn(own.timers, native.setTimeout);
}

async function ownTurn(ids: Set<unknown>, schedule: (callback: () => void) => number) {
  let id: number | undefined;
  await new Promise<void>((resolve) => {
    id = schedule(resolve);
    ids.add(id);
  });
  ids.delete(id);
}

async function emptyAnimation() {
  const animation = new Animation(new KeyframeEffect(null, null, 1));
  animation.play();
  await animation.finished;
}

function begin(kind: Kind, key: unknown) {
  if (!inBackground) open[kind].add(key);
}

/** Whether it was counted. */
function end(kind: Kind, key: unknown): boolean {
  const wasCounted = open[kind].delete(key);
  stirred ||= wasCounted;
  return wasCounted;
}

function run(isCounted: boolean, callback: () => void) {
  inBackground = !isCounted;
  try {
    callback();
  } finally {
    // Two turns later, so that code which awaited the timer is judged with it.
    queueMicrotask(() =>
      queueMicrotask(() => {
        inBackground = false;
      }),
    );
  }
}

function counted<T>(promise: Promise<T>): Promise<T> {
  begin("request", promise);
  return promise.finally(() => end("request", promise));
}

function watchTimers() {
  const setTimeout = (handler: TimerHandler, delay?: number, ...values: unknown[]) => {
    if (typeof handler !== "function") return native.setTimeout(handler, delay);
    const fire = () => run(end("timer", id), () => handler.apply(window, values));
    const id: number = native.setTimeout(fire, delay);
    if (!(Number(delay) > LONGEST_AWAITED_TIMER_MS)) begin("timer", id);
    return id;
  };
  // An interval may never end, so it is background from the start.
  const setInterval = (handler: TimerHandler, delay?: number, ...values: unknown[]) => {
    if (typeof handler !== "function") return native.setInterval(handler, delay);
    return native.setInterval(() => run(false, () => handler.apply(window, values)), delay);
  };
  const clearTimeout = (id?: number) => {
    open.timer.delete(id);
    if (!own.timers.has(id)) native.clearTimeout(id);
  };
  Object.assign(window, { setTimeout, setInterval, clearTimeout, clearInterval: clearTimeout });
}

function watchFrames() {
  window.requestAnimationFrame = (callback) => {
    const id = native.requestAnimationFrame((time) => run(end("frame", id), () => callback(time)));
    begin("frame", id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    open.frame.delete(id);
    if (!own.frames.has(id)) native.cancelAnimationFrame(id);
  };
}

function watchRequests() {
  const awaited = new WeakSet<Response>();
  window.fetch = (...request) => {
    const answer = native.fetch(...request);
    const keep = (response: Response) => {
      if (open.request.has(kept)) awaited.add(response);
      return response;
    };
    const kept: Promise<Response> = answer.then(keep);
    return counted(kept);
  };
  // A fetch resolves with the headers; the body may take much longer.
  const readers = Response.prototype as unknown as Record<string, () => Promise<unknown>>;
  for (const name of BODY_READERS) {
    const read = readers[name];
    if (!read) continue;
    readers[name] = function (this: Response) {
      return awaited.has(this) ? counted(read.call(this)) : read.call(this);
    };
  }

  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    this.addEventListener("loadend", () => end("request", this), { once: true });
    send.call(this, body);
    if (this.readyState !== XMLHttpRequest.DONE) begin("request", this);
  };
}

/** Metro and other bundlers load a lazy screen by adding a script to the document. */
function watchScripts() {
  const append = Node.prototype.appendChild;
  Node.prototype.appendChild = function <T extends Node>(this: Node, node: T): T {
    if (node instanceof HTMLScriptElement && node.src && this.isConnected) {
      begin("request", node);
      for (const type of ["load", "error"]) node.addEventListener(type, () => end("request", node));
    }
    return append.call(this, node) as T;
  };
}

/** React's scheduler posts a message for each slice of a render. */
function watchTasks() {
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (this: MessagePort, ...message: unknown[]) {
    stirred ||= !inBackground;
    Reflect.apply(post, this, message);
  };
}

export function watchWork() {
  watchTimers();
  watchFrames();
  watchRequests();
  watchScripts();
  watchTasks();
}
