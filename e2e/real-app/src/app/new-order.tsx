import { router } from "expo-router";
import { useState } from "react";
import { ScrollView, View } from "react-native";
import { Appbar, Button, HelperText, RadioButton, TextInput } from "react-native-paper";
import { Checkbox } from "@/kit/checkbox";
import { track } from "@/lib/analytics";
import { notify } from "@/lib/notice";
import { colors } from "@/lib/theme";
import { useCreateOrder } from "@/orders/queries";

export default function NewOrder() {
  const [customer, setCustomer] = useState("");
  const [zip, setZip] = useState("");
  const [delivery, setDelivery] = useState("standard");
  const [gift, setGift] = useState(false);
  const create = useCreateOrder();

  function close() {
    track("close new order");
    router.dismissTo("/");
  }

  function chooseDelivery(choice: string) {
    track("choose delivery", choice);
    setDelivery(choice);
  }

  function chooseGift(checked: boolean) {
    track("toggle gift wrap");
    setGift(checked);
  }

  function place() {
    track("place order");
    create.mutate(
      { customer, zip, delivery, gift },
      {
        onSuccess(order) {
          router.dismissTo("/");
          notify(`Placed ${order.title}`);
        },
      },
    );
  }

  return (
    <View style={{ backgroundColor: colors.background, flex: 1 }}>
      <Appbar.Header>
        <Appbar.Action icon="close" onPress={close} />
        <Appbar.Content title="New order" />
      </Appbar.Header>
      <ScrollView contentContainerStyle={{ gap: 16, padding: 16 }}>
        <TextInput label="Customer" value={customer} onChangeText={setCustomer} />
        <TextInput label="Zip code" inputMode="numeric" value={zip} onChangeText={setZip} />
        <RadioButton.Group value={delivery} onValueChange={chooseDelivery}>
          <RadioButton.Item label="Standard" value="standard" />
          <RadioButton.Item label="Express" value="express" />
        </RadioButton.Group>
        <Checkbox label="Gift wrap" checked={gift} onChange={chooseGift} />
        {create.error && <HelperText type="error">Could not place the order</HelperText>}
        <Button mode="contained" loading={create.isPending} onPress={place}>
          Place order
        </Button>
      </ScrollView>
    </View>
  );
}
