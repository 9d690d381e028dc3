import { PROTOCOL_VERSION } from "./protocol";

Object.assign(globalThis, { __agentSimulatorInspector: { version: PROTOCOL_VERSION } });
