import { useState } from "react";
import { Button } from "../ui/Button";
import { Card, Row } from "../ui/Card";
import { Field } from "../ui/Field";

export function Account() {
  const [password, setPassword] = useState("");
  const signIn = () => console.error("Sign-in failed: this demo has no accounts");
  return (
    <Card>
      <Field
        secureTextEntry
        label="Password"
        testID="password"
        value={password}
        onChangeText={setPassword}
      />
      <Row>
        <Button disabled title="Delete account" testID="delete-account" />
        <Button primary title="Sign in" testID="sign-in" onPress={signIn} />
      </Row>
    </Card>
  );
}
