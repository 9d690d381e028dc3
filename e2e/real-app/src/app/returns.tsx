// Three bugs that only the requests explain. No other screen links here.

import { View } from "react-native";
import { Text } from "react-native-paper";
import { colors } from "@/lib/theme";
import { CustomerSearch } from "@/returns/customer-search";
import { RefundForm } from "@/returns/refund-form";

export default function Returns() {
  return (
    <View style={{ backgroundColor: colors.background, flex: 1, gap: 16, padding: 16 }}>
      <Text variant="headlineMedium">Returns</Text>
      <RefundForm />
      <CustomerSearch />
    </View>
  );
}
