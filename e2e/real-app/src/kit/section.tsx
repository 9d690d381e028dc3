import type { PropsWithChildren } from "react";
import { View } from "react-native";
import { Text } from "react-native-paper";
import { colors } from "@/lib/theme";

export function Section({ title, children }: PropsWithChildren<{ title: string }>) {
  return (
    <View style={{ paddingHorizontal: 16, paddingVertical: 8 }}>
      <Text variant="titleSmall" style={{ color: colors.primary, paddingBottom: 8 }}>
        {title}
      </Text>
      {children}
    </View>
  );
}
