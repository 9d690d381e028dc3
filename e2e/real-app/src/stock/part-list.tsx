import { useEffect, useState } from "react";
import { View } from "react-native";
import { PartRow } from "./part-row";
import { PARTS } from "./store";

export function PartList() {
  const [now, setNow] = useState(Date.now);

  useEffect(() => {
    // A planted bug: the rows show whole days, yet each tick renders them all.
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);

  return (
    <View>
      {PARTS.map((part) => (
        <PartRow key={part.name} part={part} now={now} />
      ))}
    </View>
  );
}
