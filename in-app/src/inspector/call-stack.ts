const MOST_FRAMES = 40;

/** V8 keeps ten frames, which a library can fill before the app's own line is reached. */
export function callStack(frames = MOST_FRAMES): string {
  const engine = Error as { stackTraceLimit?: number };
  const limit = engine.stackTraceLimit;
  engine.stackTraceLimit = frames;
  const { stack } = new Error();
  engine.stackTraceLimit = limit;
  return String(stack);
}
