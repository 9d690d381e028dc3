import { useMutation } from "@tanstack/react-query";
import { router } from "expo-router";
import { useState } from "react";
import { StyleSheet, View } from "react-native";
import { HelperText, Text, TextInput } from "react-native-paper";
import { useSession } from "@/account/session";
import { Button } from "@/kit/button";
import { track } from "@/lib/analytics";
import { api } from "@/lib/api";
import { colors } from "@/lib/theme";

export default function SignIn() {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const [revealed, setRevealed] = useState(false);
  const startSession = useSession((session) => session.signIn);
  const signIn = useMutation({
    mutationFn: (body: object) => api<{ token: string }>("POST", "/sessions", body),
    onSuccess({ token }) {
      startSession(token);
      router.replace("/");
    },
  });

  function submit() {
    track("sign in", email);
    signIn.mutate({ email, password });
  }

  function visit() {
    track("sign in", "guest");
    signIn.mutate({ guest: true });
  }

  function toggleReveal() {
    track("reveal password");
    setRevealed(!revealed);
  }

  return (
    <View style={styles.page}>
      <Text variant="headlineMedium">Welcome back</Text>
      <TextInput
        mode="outlined"
        label="Email"
        inputMode="email"
        autoCapitalize="none"
        value={email}
        onChangeText={setEmail}
      />
      <TextInput
        mode="outlined"
        label="Password"
        secureTextEntry={!revealed}
        value={password}
        onChangeText={setPassword}
        onSubmitEditing={submit}
        right={<TextInput.Icon icon={revealed ? "eye-off" : "eye"} onPress={toggleReveal} />}
      />
      {signIn.error && <HelperText type="error">{signIn.error.message}</HelperText>}
      <Button
        testID="sign-in"
        text="Sign in"
        preset="filled"
        loading={signIn.isPending}
        disabled={!email || !password}
        onPress={submit}
      />
      <Button text="Continue as guest" onPress={visit} />
    </View>
  );
}

const styles = StyleSheet.create({
  page: {
    backgroundColor: colors.background,
    flex: 1,
    gap: 16,
    justifyContent: "center",
    padding: 24,
  },
});
