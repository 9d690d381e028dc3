// How the bridge learns the servers' ports: it asks the Metro that served it, where the plugin is.

export const DISCOVERY_PATH = "/agent-simulator/servers";

export interface Discovery {
  ports: number[];
}
