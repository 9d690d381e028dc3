import { useState } from "react";
import { Button } from "../ui/Button";
import { Row } from "../ui/Card";
import { Label } from "../ui/Label";

export function Cart() {
  const [items, setItems] = useState(["Apples", "Bread", "Coffee"]);
  if (items.length === 0) return <Label variant="muted">Your cart is empty</Label>;
  return items.map((item) => (
    <Row key={item}>
      <Label>{item}</Label>
      <Button title="Delete" onPress={() => setItems(items.filter((other) => other !== item))} />
    </Row>
  ));
}
