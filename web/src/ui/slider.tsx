import * as Radix from "@radix-ui/react-slider";
import { useState } from "react";

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  format: (value: number) => string;
  /** Called on release. The thumb stays where it was left until this settles. */
  onCommit: (value: number) => Promise<unknown>;
}

export function Slider({ label, value, format, onCommit, ...range }: SliderProps) {
  const [draft, setDraft] = useState<number>();
  const shown = draft ?? value;
  const commit = async (chosen: number) => {
    await onCommit(chosen);
    setDraft((latest) => (latest === chosen ? undefined : latest));
  };
  return (
    <div className="grid grid-cols-[5.25rem_1fr_2.75rem] items-center gap-2">
      <span className="text-muted">{label}</span>
      <Radix.Root
        {...range}
        value={[shown]}
        onValueChange={([moved]) => setDraft(moved)}
        onValueCommit={([chosen = shown]) => commit(chosen)}
        className="relative flex h-6 touch-none items-center"
      >
        <Radix.Track className="relative h-1 grow rounded-full bg-line">
          <Radix.Range className="absolute h-full rounded-full bg-brand" />
        </Radix.Track>
        <Radix.Thumb
          aria-label={label}
          aria-valuetext={format(shown)}
          className="block size-3.5 rounded-full border-2 border-brand bg-white shadow outline-offset-1"
        />
      </Radix.Root>
      <span className="text-right tabular-nums">{format(shown)}</span>
    </div>
  );
}
