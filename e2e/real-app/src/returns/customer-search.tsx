import { useState } from "react";
import { Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { api } from "@/lib/api";

export function CustomerSearch() {
  const [found, setFound] = useState<string[]>();

  function search(name: string) {
    // The bug: whichever answer comes last is shown.
    api<string[]>("GET", `/customers?name=${name}`).then(setFound);
  }

  function narrow() {
    search("");
    search("Eden");
  }

  return (
    <>
      <Button text="Find Eden" onPress={narrow} />
      {found && <Text>{`${found.length} customers`}</Text>}
    </>
  );
}
