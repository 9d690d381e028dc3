// Tells whoever waits for the app to settle of each request, and of each reading of a body.

export interface Wait {
  end(): void;
}

export interface Cause {
  /** The wait that this one continues, as the reading of a body continues its request. */
  after?: Wait;
  /** Its events run the app's code. */
  source?: EventTarget;
  /** It is not the app's own traffic. */
  isTooling?: boolean;
}

export const waits = { begin: (_cause: Cause): Wait => ({ end() {} }) };
