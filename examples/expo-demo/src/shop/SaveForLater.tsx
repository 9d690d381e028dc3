import { useState } from "react";
import { Button } from "../ui/Button";
import { Row } from "../ui/Card";
import { Label } from "../ui/Label";

const SAVE_DELAY_MS = 100;

export function SaveForLater() {
  const [saves, setSaves] = useState(0);
  const save = () => setTimeout(() => setSaves((n) => n + 1), SAVE_DELAY_MS);
  return (
    <Row>
      <Label variant="muted" testID="saves">
        Saved: {saves}
      </Label>
      <Button title="Save for later" testID="save" onPress={save} />
    </Row>
  );
}
