// No other screen links here. Its two bugs are there for `sim_explain` to find.

import { View } from "react-native";
import { Appbar } from "react-native-paper";
import { PartList } from "@/stock/part-list";
import { ReorderCount } from "@/stock/reorder-count";

export default function Stock() {
  return (
    <View>
      <Appbar.Header>
        <Appbar.Content title="Stock" />
      </Appbar.Header>
      <ReorderCount />
      <PartList />
    </View>
  );
}
