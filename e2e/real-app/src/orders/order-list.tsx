import { FlashList } from "@shopify/flash-list";
import { useIsFocused } from "expo-router";
import { ActivityIndicator, Text, TextInput } from "react-native-paper";
import { OrderRow } from "./order-row";
import { useOrders } from "./queries";
import { updateOrderList, useOrderList } from "./store";

export function OrderList() {
  const search = useOrderList((list) => list.search);
  const { data, error, isFetching, hasNextPage, fetchNextPage } = useOrders(search);
  const orders = data?.pages.flatMap((page) => page.orders) ?? [];
  const isFocused = useIsFocused();

  function loadMore() {
    // On the web, a hidden list measures its rows as empty and is always at its end.
    if (isFocused && hasNextPage && !isFetching) fetchNextPage();
  }

  return (
    <>
      <TextInput
        dense
        placeholder="Search orders"
        value={search}
        onChangeText={(text) => updateOrderList({ search: text })}
      />
      <FlashList
        data={orders}
        keyExtractor={(order) => String(order.id)}
        renderItem={({ item }) => <OrderRow order={item} />}
        onEndReached={loadMore}
        onEndReachedThreshold={0.5}
        maintainVisibleContentPosition={{ disabled: true }}
        contentContainerStyle={{ paddingBottom: 88 }}
        ListEmptyComponent={
          isFetching ? null : (
            <Text style={{ margin: 24 }}>{error ? "Could not load orders" : "Nothing found"}</Text>
          )
        }
        ListFooterComponent={isFetching ? <ActivityIndicator style={{ margin: 16 }} /> : null}
      />
    </>
  );
}
