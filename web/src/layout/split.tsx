// Resizable panels. A size is remembered only when a person sets it, never when a small window
// squeezes it.
import { type ReactNode, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { changeSettings, useSettings } from "@/state/settings";

type SizeSetting = "layersSize" | "propertiesSize" | "activitySize" | "dockSize";

interface Side {
  name: string;
  setting: SizeSetting;
  content: ReactNode;
}

interface SplitProps {
  orientation: "horizontal" | "vertical";
  before?: Side | false;
  after?: Side | false;
  children: ReactNode;
}

export function Split({ orientation, before, after, children }: SplitProps) {
  const horizontal = orientation === "horizontal";
  function remember(): void {
    for (const side of [before, after]) {
      const panel = side && document.getElementById(side.setting);
      if (panel)
        changeSettings({ [side.setting]: horizontal ? panel.offsetWidth : panel.offsetHeight });
    }
  }
  const minSize = horizontal ? 220 : 110;
  return (
    <Group
      orientation={orientation}
      // The panels take their new sizes only after this returns.
      onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && setTimeout(remember)}
    >
      {before && <SidePanel side={before} minSize={minSize} />}
      {before && <Handle name={before.name} />}
      <Panel id={`${orientation}-centre`} minSize={horizontal ? 360 : 150}>
        {children}
      </Panel>
      {after && <Handle name={after.name} />}
      {after && <SidePanel side={after} minSize={minSize} />}
    </Group>
  );
}

function SidePanel({ side, minSize }: { side: Side; minSize: number }) {
  const [size] = useState(() => useSettings.getState()[side.setting]);
  return (
    <Panel
      id={side.setting}
      defaultSize={size}
      minSize={minSize}
      groupResizeBehavior="preserve-pixel-size"
    >
      {side.content}
    </Panel>
  );
}

function Handle({ name }: { name: string }) {
  return (
    <Separator
      aria-label={`Resize ${name}`}
      className="min-h-px min-w-px bg-line outline-none focus-visible:bg-brand data-[separator=active]:bg-brand data-[separator=hover]:bg-brand"
    />
  );
}
