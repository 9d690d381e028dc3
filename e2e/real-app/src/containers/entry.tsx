// A second entry, for iOS and Android only: native tabs, native sheets and a modal.

import { registerRootComponent } from "expo";
import { ExpoRoot } from "expo-router";

const routes = require.context("./routes");

registerRootComponent(() => <ExpoRoot context={routes} />);
