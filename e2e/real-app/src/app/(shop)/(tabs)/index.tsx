import { router } from "expo-router";
import { StyleSheet } from "react-native";
import { FAB } from "react-native-paper";
import { Screen } from "@/kit/screen";
import { track } from "@/lib/analytics";
import { DeleteDialog } from "@/orders/delete-dialog";
import { OrderList } from "@/orders/order-list";
import { OrderSheet } from "@/orders/order-sheet";

export default function Orders() {
  function startOrder() {
    track("start order");
    router.push("/new-order");
  }

  return (
    <Screen title="All orders">
      <OrderList />
      <FAB icon="plus" style={styles.fab} onPress={startOrder} />
      <OrderSheet />
      <DeleteDialog />
    </Screen>
  );
}

const styles = StyleSheet.create({
  fab: { bottom: 16, position: "absolute", right: 16 },
});
