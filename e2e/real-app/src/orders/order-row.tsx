import Feather from "@expo/vector-icons/Feather";
import { StyleSheet, View } from "react-native";
import { Checkbox, IconButton, Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { track } from "@/lib/analytics";
import { colors } from "@/lib/theme";
import { formatPrice } from "./price";
import type { Order } from "./queries";
import { togglePacked, updateOrderList, useOrderList } from "./store";

export function OrderRow({ order }: { order: Order }) {
  const packed = useOrderList((list) => list.packed.includes(order.id));

  function pack() {
    track("toggle packed", order.title);
    togglePacked(order.id);
  }

  function view() {
    track("view order", order.title);
    updateOrderList({ viewing: order });
  }

  function askToDelete() {
    track("ask to delete", order.title);
    updateOrderList({ deleting: order });
  }

  return (
    <View style={styles.row}>
      <Checkbox.Android status={packed ? "checked" : "unchecked"} onPress={pack} />
      <Text variant="bodyLarge" style={styles.title}>
        {order.title}
      </Text>
      <Text>{formatPrice(order.cents)}</Text>
      <Button text="Details" onPress={view} />
      <IconButton icon={(props) => <Feather name="trash" {...props} />} onPress={askToDelete} />
    </View>
  );
}

const styles = StyleSheet.create({
  row: {
    alignItems: "center",
    borderBottomColor: colors.outlineVariant,
    borderBottomWidth: 1,
    flexDirection: "row",
    gap: 8,
    height: 60,
    paddingLeft: 8,
  },
  title: { flex: 1 },
});
