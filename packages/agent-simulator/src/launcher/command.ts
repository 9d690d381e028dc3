// The `agent-simulator` command.

import { launch } from "./launch";

launch(process.argv.slice(2));
