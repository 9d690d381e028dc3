import BottomSheet, {
  BottomSheetBackdrop,
  type BottomSheetBackdropProps,
  BottomSheetView,
} from "@gorhom/bottom-sheet";
import { useRef } from "react";
import { StyleSheet, View } from "react-native";
import { Chip, Portal, Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { track } from "@/lib/analytics";
import { formatPrice } from "./price";
import { updateOrderList, useOrderList } from "./store";

function Backdrop(props: BottomSheetBackdropProps) {
  return <BottomSheetBackdrop {...props} appearsOnIndex={0} disappearsOnIndex={-1} />;
}

export function OrderSheet() {
  const order = useOrderList((list) => list.viewing);
  const sheet = useRef<BottomSheet>(null);
  if (!order) return null;

  const print = (paper: string) => track(`print ${paper}`, order.title);
  const close = () => {
    track("close sheet", order.title);
    sheet.current?.close();
  };

  return (
    <Portal>
      <BottomSheet
        ref={sheet}
        enablePanDownToClose
        backdropComponent={Backdrop}
        onClose={() => updateOrderList({ viewing: undefined })}
      >
        <BottomSheetView style={styles.content}>
          <Text variant="titleLarge">Summary of {order.title}</Text>
          <Text>
            {order.customer} paid {formatPrice(order.cents)}
          </Text>
          <View style={styles.chips}>
            <Chip icon="printer" onPress={() => print("receipt")}>
              Receipt
            </Chip>
            <Chip icon="label" onPress={() => print("address label")}>
              Address label
            </Chip>
          </View>
          <Button text="Done" preset="filled" onPress={close} />
        </BottomSheetView>
      </BottomSheet>
    </Portal>
  );
}

const styles = StyleSheet.create({
  content: { gap: 16, padding: 24, paddingTop: 8 },
  chips: { flexDirection: "row", gap: 8 },
});
