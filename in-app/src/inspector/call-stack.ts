// The stack of a call, and of the `then` calls that led to it. A library such as Axios sends a
// request from a promise's callback, where no line of the app's is on the stack any more.

const MOST_FRAMES = 40;
/** Far fewer, since one is taken for every `then`. */
const FRAMES_OF_A_THEN = 12;
const MOST_THENS = 3;

/** Where the running callback was registered, and where that code's own was. */
let causes: Error[] = [];

/** V8 keeps ten frames, which a library can fill before the app's own line is reached. */
export function errorHere(frames: number): Error {
  const engine = Error as { stackTraceLimit?: number };
  const limit = engine.stackTraceLimit;
  engine.stackTraceLimit = frames;
  const error = new Error();
  engine.stackTraceLimit = limit;
  return error;
}

export function callStack(): string {
  return [errorHere(MOST_FRAMES), ...causes].map(({ stack }) => stack).join("\n");
}

export function watchPromises(): void {
  const { then } = Promise.prototype;
  // biome-ignore lint/suspicious/noThenProperty: it replaces a promise's own
  Promise.prototype.then = function (this: Promise<unknown>, fulfilled, rejected) {
    const own = [errorHere(FRAMES_OF_A_THEN), ...causes.slice(0, MOST_THENS - 1)];
    return then.call(this, fulfilled && caused(fulfilled, own), rejected && caused(rejected, own));
  } as typeof then;
}

function caused<Callback extends (value: never) => unknown>(callback: Callback, own: Error[]) {
  if (typeof callback !== "function") return callback;
  return (value: unknown) => {
    const outer = causes;
    causes = own;
    try {
      return callback(value as never);
    } finally {
      causes = outer;
    }
  };
}
