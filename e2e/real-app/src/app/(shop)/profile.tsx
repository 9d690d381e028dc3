import { ScrollView } from "react-native";
import { useProfile } from "@/account/store";
import { Button } from "@/kit/button";
import { CodeInput } from "@/kit/code-input";
import { Field } from "@/kit/field";
import { Screen } from "@/kit/screen";
import { track } from "@/lib/analytics";
import { notify } from "@/lib/notice";

const edit = useProfile.setState;

export default function Profile() {
  const { name, email, city, code } = useProfile();

  function save() {
    track("save profile");
    notify("Profile saved");
  }

  return (
    <Screen title="Profile">
      <ScrollView contentContainerStyle={{ gap: 16, padding: 16 }}>
        <Field label="Full name" value={name} onChangeText={(name) => edit({ name })} />
        <Field
          label="Email"
          inputMode="email"
          value={email}
          onChangeText={(email) => edit({ email })}
        />
        <Field
          label="City"
          placeholder="Where you trade"
          value={city}
          onChangeText={(city) => edit({ city })}
        />
        <CodeInput label="Verification code" digits={code} onChange={(code) => edit({ code })} />
        <Button text="Save" preset="filled" disabled={!name} onPress={save} />
      </ScrollView>
    </Screen>
  );
}
