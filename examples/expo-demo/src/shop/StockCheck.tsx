import { useState } from "react";
import { ActivityIndicator } from "react-native";
import { apiUrl } from "../options";
import { Button } from "../ui/Button";
import { Row } from "../ui/Card";
import { Label } from "../ui/Label";

async function fetchStock(): Promise<string> {
  const response = await fetch(apiUrl);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.text();
}

export function StockCheck() {
  const [answer, setAnswer] = useState("unknown");
  const [loading, setLoading] = useState(false);
  const check = async () => {
    setLoading(true);
    setAnswer(await fetchStock().catch((error: Error) => `failed (${error.message})`));
    setLoading(false);
  };
  return (
    <Row>
      <Label variant="muted" testID="stock">
        Stock: {answer}
      </Label>
      {loading && <ActivityIndicator aria-label="Loading" testID="spinner" />}
      <Button title="Check stock" testID="check-stock" onPress={check} />
    </Row>
  );
}
