import { router } from "expo-router";
import { Button, Text, View } from "react-native";

export default function Filters() {
  return (
    <View style={{ gap: 8, padding: 16 }}>
      <Text>Only in stock</Text>
      <Button title="Sort" onPress={() => router.push("/sorting")} />
      <Button title="Colour" onPress={() => router.push("/swatch")} />
      <Button title="Close" onPress={router.back} />
    </View>
  );
}
