import { Text } from "react-native-paper";
import { useReorders } from "./store";

export function ReorderCount() {
  const parts = useReorders((reorders) => reorders.parts);
  return <Text style={{ margin: 12 }}>To reorder: {parts.length}</Text>;
}
