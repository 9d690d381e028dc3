// Everything known about the pinned layer.
import { Bot, Crosshair, SquareDashedMousePointer, X } from "lucide-react";
import type { ElementView, Rect } from "@/generated/protocol";
import { LayerIcon } from "@/layers/layer-icon";
import { useNarrow } from "@/layout/narrow";
import { useDevice } from "@/state/device";
import {
  chooseOwner,
  type Pin,
  pinnedEntry,
  unpin,
  usePinnedLayer,
  useSelection,
} from "@/state/selection";
import { useTrees } from "@/state/trees";
import { IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { Empty } from "@/ui/empty";
import { Kbd } from "@/ui/kbd";
import { Owners, Props, SourceNotes } from "./component-sections";
import { describeForAgent, selectorFor } from "./copy-text";
import { Attributes, Section } from "./section";
import { SourceSection } from "./source-section";

export function PropertiesPanel() {
  const pin = useSelection((selection) => selection.pin);
  return (
    <section aria-label="Properties" className="h-full overflow-y-auto">
      {pin ? (
        <Details key={pin.layer.key} pin={pin} />
      ) : (
        <Empty icon={SquareDashedMousePointer} title="Nothing selected">
          <p>
            Press <Kbd>I</Kbd> and click the screen, or pick a layer, to see its attributes and the
            line that drew it.
          </p>
        </Empty>
      )}
    </section>
  );
}

function Details({ pin }: { pin: Pin }) {
  const live = usePinnedLayer();
  const layer = live ?? pin.layer;
  const elements = useTrees((trees) => trees.elements?.nodes) ?? [];
  const element = elements.find(({ key }) => key === pin.element?.key) ?? pin.element;
  const isComponent = layer.key !== element?.key;
  const stack = pin.details?.inspection?.stack ?? [];
  const entry = pinnedEntry(pin);
  const narrow = useNarrow();

  const size = useDevice()?.status.screen.size;
  const scaled = layer.frame &&
    size && {
      x: layer.frame.x * size.width,
      y: layer.frame.y * size.height,
      width: layer.frame.width * size.width,
      height: layer.frame.height * size.height,
    };
  const frame = isComponent ? scaled : element.frame;
  const copyButtons = (
    <div className="flex gap-1.5">
      <CopyButton
        icon={Bot}
        hint="Copy the element, with its source"
        text={() => describeForAgent(pin, element)}
      >
        Copy for agent
      </CopyButton>
      {element && (
        <CopyButton
          icon={Crosshair}
          hint="Copy a selector for flows"
          text={() => selectorFor(element)}
        >
          Copy selector
        </CopyButton>
      )}
    </div>
  );

  return (
    <>
      <header className="space-y-2 border-b px-3 pt-2 pb-2.5">
        <div className="flex items-center gap-2">
          <LayerIcon kind={isComponent ? undefined : layer.kind} className="size-4 text-accent" />
          <h2 className="min-w-0 flex-1 truncate font-semibold text-[13px]">
            {layer.kind} <span className="ml-1 font-normal text-muted">{layer.text}</span>
          </h2>
          <IconButton icon={X} label="Unpin" shortcut="Esc" className="-mr-1.5" onClick={unpin} />
        </div>
        {!live && <p className="text-warn">No longer on the screen.</p>}
        {!narrow && copyButtons}
      </header>
      {entry && <SourceSection key={entry.componentId} entry={entry} />}
      {/* The dock is short, and the line matters most. */}
      {narrow && <div className="border-b px-3 py-2.5">{copyButtons}</div>}
      <SourceNotes details={pin.details} />
      {element && <Accessibility element={element} />}
      {frame && <FrameSection frame={frame} />}
      {entry && <Owners stack={stack} chosen={entry} onChoose={chooseOwner} />}
      {entry && <Props entry={entry} />}
    </>
  );
}

function Accessibility({ element }: { element: ElementView }) {
  return (
    <Section title="Accessibility">
      <Attributes
        values={[
          ["Type", element.kind],
          ["Label", element.label],
          ["Value", element.value],
          ["Placeholder", element.placeholder],
          ["Test id", element.id],
          ["State", element.states.join(", ")],
          ["Ref", element.ref],
        ]}
      />
    </Section>
  );
}

function FrameSection({ frame: { x, y, width, height } }: { frame: Rect }) {
  return (
    <Section title="Frame">
      <dl className="grid grid-cols-4 gap-1.5">
        {Object.entries({ X: x, Y: y, W: width, H: height }).map(([name, points]) => (
          <div key={name} className="flex h-6 items-center gap-2 rounded-md bg-raised px-2">
            <dt className="text-muted">{name}</dt>
            <dd className="truncate tabular-nums">{Math.round(points * 10) / 10}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
