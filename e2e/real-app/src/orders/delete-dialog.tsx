import { Button, Dialog, Portal, Text } from "react-native-paper";
import { track } from "@/lib/analytics";
import { notify } from "@/lib/notice";
import { useDeleteOrder } from "./queries";
import { updateOrderList, useOrderList } from "./store";

export function DeleteDialog() {
  const order = useOrderList((list) => list.deleting);
  const remove = useDeleteOrder();

  function cancel() {
    track("cancel delete", order?.title);
    updateOrderList({ deleting: undefined });
  }

  function confirm() {
    if (!order) return;
    track("delete order", order.title);
    updateOrderList({ deleting: undefined });
    remove.mutate(order, {
      onSuccess: () => notify("Deleted"),
      onError: (error) => notify(error.message),
    });
  }

  return (
    <Portal>
      <Dialog visible={order !== undefined} onDismiss={cancel}>
        <Dialog.Title>Are you sure?</Dialog.Title>
        <Dialog.Content>
          <Text>{order?.title} will be gone for good.</Text>
        </Dialog.Content>
        <Dialog.Actions>
          <Button onPress={cancel}>Cancel</Button>
          <Button onPress={confirm}>Delete</Button>
        </Dialog.Actions>
      </Dialog>
    </Portal>
  );
}
