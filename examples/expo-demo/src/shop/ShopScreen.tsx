import { ScrollView } from "react-native";
import { Card } from "../ui/Card";
import { Account } from "./Account";
import { BuyButton } from "./BuyButton";
import { Cart } from "./Cart";
import { SaveForLater } from "./SaveForLater";
import { StockCheck } from "./StockCheck";

export function ShopScreen() {
  return (
    <ScrollView testID="shop" keyboardShouldPersistTaps="handled">
      <Card>
        <Cart />
        <BuyButton />
      </Card>
      <Card>
        <SaveForLater />
        <StockCheck />
      </Card>
      <Account />
    </ScrollView>
  );
}
