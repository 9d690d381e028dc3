// `mcp/server.mjs`, the path that existing MCP configurations start.

import { launch } from "./launch";

launch(["mcp", ...process.argv.slice(2)]);
