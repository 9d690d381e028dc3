import { useState } from "react";
import { StyleSheet, View } from "react-native";
import { HomeScreen } from "./src/home/HomeScreen";
import { ShopScreen } from "./src/shop/ShopScreen";
import { Screen } from "./src/ui/Screen";
import { TabBar } from "./src/ui/TabBar";

const TABS = ["Home", "Shop"] as const;

export function App() {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Home");
  return (
    <View style={styles.fill}>
      <View style={styles.fill}>
        <Screen title="Expo Demo" active={tab === "Home"}>
          <HomeScreen />
        </Screen>
        <Screen title="Corner shop" active={tab === "Shop"}>
          <ShopScreen />
        </Screen>
      </View>
      <TabBar tabs={TABS} selected={tab} onSelect={setTab} />
    </View>
  );
}

const styles = StyleSheet.create({
  fill: { flex: 1 },
});
