import type { PropsWithChildren } from "react";
import { StyleSheet, View } from "react-native";
import { useColors } from "./theme";

export function Card({ children }: PropsWithChildren) {
  return <View style={[styles.card, { backgroundColor: useColors().card }]}>{children}</View>;
}

export function Row({ children }: PropsWithChildren) {
  return <View style={styles.row}>{children}</View>;
}

const styles = StyleSheet.create({
  card: { marginHorizontal: 16, marginBottom: 12, padding: 16, gap: 12, borderRadius: 18 },
  row: { flexDirection: "row", alignItems: "center", justifyContent: "space-between", gap: 12 },
});
