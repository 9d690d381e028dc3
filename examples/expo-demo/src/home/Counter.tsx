import { useState } from "react";
import { Button } from "../ui/Button";
import { Card, Row } from "../ui/Card";
import { Label } from "../ui/Label";

export function Counter() {
  const [count, setCount] = useState(0);
  return (
    <Card>
      <Row>
        <Label variant="large" testID="count">
          Count: {count}
        </Label>
        <Button primary title="+" testID="increment" onPress={() => setCount((n) => n + 1)} />
      </Row>
    </Card>
  );
}
