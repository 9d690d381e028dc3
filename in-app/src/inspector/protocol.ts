// What the server and the inspector say to each other. `crates/react/src/protocol.rs` mirrors it.

/** Raised whenever a message changes shape. */
export const PROTOCOL_VERSION = 1;
