// Replaces the example's entry, so that one Metro serves both the example and the scene.

import { registerRootComponent } from "expo";
import { createElement, useEffect, useState } from "react";
import { Linking } from "react-native";
import { App } from "./App";
import { Scene } from "./Scene";

function Root() {
  const [link, setLink] = useState<string | null>();
  useEffect(() => void Linking.getInitialURL().then(setLink), []);
  if (link === undefined) return null;
  return createElement(link?.includes("contract-scene") ? Scene : App);
}

registerRootComponent(Root);
