import { StyleSheet, View } from "react-native";
import { Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { track } from "@/lib/analytics";
import { type Part, reorder } from "./store";

const DAY_MS = 86_400_000;

export function PartRow({ part, now }: { part: Part; now: number }) {
  const days = Math.max(0, Math.floor((now - part.countedAt) / DAY_MS));

  function order() {
    track("reorder", part.name);
    reorder(part.name);
  }

  return (
    <View style={styles.row}>
      <Text style={styles.name}>{part.name}</Text>
      <Text>{days === 0 ? "Counted today" : `Counted ${days} days ago`}</Text>
      <Button text="Reorder" onPress={order} />
    </View>
  );
}

const styles = StyleSheet.create({
  row: { alignItems: "center", flexDirection: "row", gap: 8, height: 56, paddingHorizontal: 12 },
  name: { flex: 1 },
});
