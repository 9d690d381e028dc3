import { useState } from "react";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { Label } from "../ui/Label";

export function Greeter() {
  const [draft, setDraft] = useState("");
  const [name, setName] = useState("");
  return (
    <Card>
      <Label variant="large" testID="greeting">
        {name ? `Hello, ${name}!` : "Hello!"}
      </Label>
      <Field
        label="Your name"
        testID="name"
        value={draft}
        onChangeText={setDraft}
        onSubmitEditing={() => setName(draft)}
      />
    </Card>
  );
}
