import { ScrollView } from "react-native";
import { RadioButton, SegmentedButtons, Switch } from "react-native-paper";
import { Button } from "@/kit/button";
import { Checkbox } from "@/kit/checkbox";
import { Screen } from "@/kit/screen";
import { Section } from "@/kit/section";
import { SettingsItem } from "@/kit/settings-item";
import { Toggle } from "@/kit/toggle";
import { track } from "@/lib/analytics";
import { change, nextCurrency, reset, useSettings } from "@/settings/store";

export default function Settings() {
  const settings = useSettings();
  const open = (page: string) => track("open page", page);

  return (
    <Screen title="Preferences">
      <ScrollView>
        <Section title="Alerts">
          <SettingsItem
            icon="bell"
            text="Push notifications"
            right={<Toggle value={settings.push} onValueChange={(on) => change("push", on)} />}
          />
          <SettingsItem
            icon="volume-2"
            text="Sounds"
            right={<Toggle value={settings.sounds} onValueChange={(on) => change("sounds", on)} />}
          />
          <SettingsItem
            icon="mail"
            text="Weekly digest"
            right={<Switch value={settings.digest} onValueChange={(on) => change("digest", on)} />}
          />
          <Checkbox
            label="Warn on low stock"
            checked={settings.lowStock}
            onChange={(on) => change("lowStock", on)}
          />
        </Section>
        <Section title="Report period">
          <SegmentedButtons
            value={settings.period}
            onValueChange={(period) => change("period", period)}
            buttons={[
              { value: "day", label: "Day" },
              { value: "week", label: "Week" },
              { value: "month", label: "Month" },
            ]}
          />
        </Section>
        <Section title="Units">
          <RadioButton.Group value={settings.units} onValueChange={(to) => change("units", to)}>
            <RadioButton.Item label="Metric" value="metric" />
            <RadioButton.Item label="Imperial" value="imperial" />
          </RadioButton.Group>
        </Section>
        <Section title="General">
          <SettingsItem text="Currency" value={settings.currency} onPress={nextCurrency} />
          <SettingsItem text="Language" value="English" onPress={() => open("language")} />
          <SettingsItem icon="truck" text="Shipping" onPress={() => open("shipping")} />
          <SettingsItem icon="percent" text="Taxes" onPress={() => open("taxes")} />
        </Section>
        <Section title="About">
          <SettingsItem icon="star" text="Rate us" onPress={() => open("rate")} />
          <SettingsItem icon="share" text="Share" onPress={() => open("share")} />
          <SettingsItem text="Privacy" onPress={() => open("privacy")} />
          <SettingsItem text="Terms" onPress={() => open("terms")} />
          <SettingsItem text="Version" value="1.0.0" />
          <Button text="Reset" onPress={reset} />
        </Section>
      </ScrollView>
    </Screen>
  );
}
