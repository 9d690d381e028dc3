import { useState } from "react";
import { Switch } from "react-native";
import { Row } from "../ui/Card";
import { Label } from "../ui/Label";

export function Notifications() {
  const [enabled, setEnabled] = useState(false);
  return (
    <Row>
      <Label testID="alerts">{enabled ? "Alerts are on" : "Alerts are off"}</Label>
      <Switch
        aria-label="Notifications"
        testID="notifications"
        value={enabled}
        onValueChange={setEnabled}
      />
    </Row>
  );
}
