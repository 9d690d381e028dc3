import "@/lib/diagnostics";
import { QueryClientProvider } from "@tanstack/react-query";
import { Stack } from "expo-router";
import { useEffect } from "react";
import { GestureHandlerRootView } from "react-native-gesture-handler";
import { PaperProvider } from "react-native-paper";
import { useSession } from "@/account/session";
import { Notice } from "@/lib/notice";
import { queryClient } from "@/lib/query-client";
import { theme } from "@/lib/theme";

export default function RootLayout() {
  const restore = useSession((session) => session.restore);
  useEffect(restore, [restore]);

  return (
    <GestureHandlerRootView style={{ flex: 1 }}>
      <QueryClientProvider client={queryClient}>
        <PaperProvider theme={theme}>
          <Stack screenOptions={{ headerShown: false }}>
            <Stack.Screen name="(shop)" />
            <Stack.Screen name="sign-in" />
            <Stack.Screen name="new-order" options={{ presentation: "modal" }} />
          </Stack>
          <Notice />
        </PaperProvider>
      </QueryClientProvider>
    </GestureHandlerRootView>
  );
}
