import { router } from "expo-router";
import { Button, Text, View } from "react-native";

export default function Archive() {
  return (
    <View style={{ flex: 1, paddingTop: 80 }}>
      <Button title="Switch" onPress={() => router.navigate("/")} />
      <Text>Nothing is archived</Text>
    </View>
  );
}
