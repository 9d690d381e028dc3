import { Stack } from "expo-router";

export default function Layout() {
  return (
    <Stack screenOptions={{ headerShown: false }}>
      <Stack.Screen name="(tabs)" />
      <Stack.Screen name="filters" options={{ presentation: "modal" }} />
      <Stack.Screen
        name="sorting"
        options={{ presentation: "formSheet", sheetAllowedDetents: [0.4] }}
      />
      <Stack.Screen
        name="swatch"
        options={{ presentation: "formSheet", sheetAllowedDetents: [0.3] }}
      />
    </Stack>
  );
}
