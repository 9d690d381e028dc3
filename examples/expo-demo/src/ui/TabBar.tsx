import { Platform, Pressable, StyleSheet, Text, View } from "react-native";
import { useColors } from "./theme";

type Props<Tab> = { tabs: readonly Tab[]; selected: Tab; onSelect: (tab: Tab) => void };

export function TabBar<Tab extends string>({ tabs, selected, onSelect }: Props<Tab>) {
  const colors = useColors();
  return (
    <View
      role="tablist"
      style={[styles.bar, { backgroundColor: colors.card, borderColor: colors.line }]}
    >
      {tabs.map((tab) => (
        <Pressable
          key={tab}
          role="tab"
          aria-selected={tab === selected}
          testID={`tab-${tab.toLowerCase()}`}
          onPress={() => onSelect(tab)}
          style={[styles.tab, tab === selected && { backgroundColor: colors.tint }]}
        >
          <Text style={[styles.label, { color: tab === selected ? colors.accent : colors.muted }]}>
            {tab}
          </Text>
        </Pressable>
      ))}
    </View>
  );
}

const styles = StyleSheet.create({
  bar: {
    flexDirection: "row",
    gap: 8,
    padding: 10,
    paddingBottom: Platform.OS === "web" ? 14 : 34,
    borderTopWidth: 1,
  },
  tab: { flex: 1, height: 44, borderRadius: 12, alignItems: "center", justifyContent: "center" },
  label: { fontSize: 16, fontWeight: "700" },
});
