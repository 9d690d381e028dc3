import { useState } from "react";
import { Pressable, StyleSheet, Text } from "react-native";
import { Row } from "../ui/Card";
import { Label } from "../ui/Label";
import { useColors } from "../ui/theme";

/** A bare Pressable with no role, as many real apps have. */
export function BuyButton() {
  const colors = useColors();
  const [orders, setOrders] = useState(0);
  return (
    <Row>
      <Label variant="muted" testID="orders">
        Orders: {orders}
      </Label>
      <Pressable
        testID="buy-button"
        onPress={() => setOrders((n) => n + 1)}
        onLongPress={() => setOrders(0)}
        style={[styles.button, { backgroundColor: colors.accent }]}
      >
        <Text style={[styles.title, { color: colors.onAccent }]}>Buy now</Text>
      </Pressable>
    </Row>
  );
}

const styles = StyleSheet.create({
  button: { height: 44, paddingHorizontal: 24, borderRadius: 22, justifyContent: "center" },
  title: { fontSize: 16, fontWeight: "700" },
});
