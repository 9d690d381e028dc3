import { StyleSheet, Text, View } from "react-native";
import { Card } from "../ui/Card";
import { useColors } from "../ui/theme";

/** Every row is mounted, which gives the inspector a large tree to show. */
export function LongList({ rows }: { rows: number }) {
  const numbers = Array.from({ length: rows }, (_, index) => index + 1);
  return (
    <Card>
      {numbers.map((number) => (
        <ListRow key={number} number={number} />
      ))}
    </Card>
  );
}

function ListRow({ number }: { number: number }) {
  const borderColor = `hsl(${(240 + number * 9) % 360}, 70%, 62%)`;
  return (
    <View style={[styles.row, { borderColor }]}>
      <Text style={[styles.text, { color: useColors().text }]}>Row {number}</Text>
    </View>
  );
}

const styles = StyleSheet.create({
  row: { height: 32, justifyContent: "center", paddingLeft: 14, borderLeftWidth: 4 },
  text: { fontSize: 16 },
});
