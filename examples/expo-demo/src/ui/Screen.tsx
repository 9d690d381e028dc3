import type { PropsWithChildren } from "react";
import { Platform, StyleSheet, Text, View } from "react-native";
import { useColors } from "./theme";

type Props = PropsWithChildren<{ title: string; active: boolean }>;

/** An inactive screen stays mounted under the active one, so it keeps its state and scrolling. */
export function Screen({ title, active, children }: Props) {
  const colors = useColors();
  return (
    <View
      aria-hidden={!active}
      style={[styles.screen, !active && styles.inactive, { backgroundColor: colors.page }]}
    >
      <Text role="heading" style={[styles.title, { color: colors.text }]}>
        {title}
      </Text>
      {children}
    </View>
  );
}

const styles = StyleSheet.create({
  screen: { position: "absolute", inset: 0, paddingTop: Platform.OS === "web" ? 28 : 64 },
  inactive: { zIndex: -1, pointerEvents: "none" },
  title: { fontSize: 30, fontWeight: "800", paddingHorizontal: 20, paddingBottom: 12 },
});
