// Capture settings. They are the device's, so a change reaches everyone who watches it.
import { Gauge } from "lucide-react";
import type { Capture, CapturePatch, DeviceView } from "@/generated/protocol";
import { request } from "@/link/socket";
import { useDevice, useLack } from "@/state/device";
import { attempt } from "@/state/notice";
import { Button } from "@/ui/button";
import { Popover, PopoverContent, PopoverTrigger } from "@/ui/popover";
import { Segmented } from "@/ui/segmented";
import { Slider } from "@/ui/slider";

const MODES = [
  { value: "mjpeg", label: "MJPEG" },
  { value: "bgra", label: "BGRA" },
  { value: "simstream", label: "H.264" },
] as const;

const change = (capture: CapturePatch) => attempt(() => request({ kind: "capture", capture }));
const percent = (value: number) => `${Math.round(value * 100)}%`;

function presetName({ presets, capture }: DeviceView) {
  const keys = Object.keys(capture) as (keyof Capture)[];
  return presets.find((preset) => keys.every((key) => preset.capture[key] === capture[key]))?.name;
}

export function Quality() {
  const device = useDevice();
  const name = device ? (presetName(device) ?? "Custom") : "none";
  return (
    <Popover>
      <PopoverTrigger asChild>
        <Button aria-label={`Quality: ${name}`} hint="Quality" unavailable={useLack()}>
          <Gauge className="size-4" />
          {device && <span className="max-sm:hidden">{name}</span>}
        </Button>
      </PopoverTrigger>
      {device && (
        <PopoverContent aria-label="Quality" align="end" className="space-y-2">
          <Controls device={device} />
        </PopoverContent>
      )}
    </Popover>
  );
}

function Controls({ device }: { device: DeviceView }) {
  const { capture, presets, activeMode } = device;
  const labelOf = (mode: string) => MODES.find(({ value }) => value === mode)?.label;
  return (
    <>
      <Segmented
        label="Preset"
        className="mb-3"
        options={presets.map(({ name }) => ({ value: name, label: name }))}
        value={presetName(device)}
        onChange={(chosen) => change(presets.find(({ name }) => name === chosen)?.capture ?? {})}
      />
      <Slider
        label="Frame rate"
        value={capture.fps}
        min={1}
        max={60}
        step={1}
        format={(fps) => `${fps} fps`}
        onCommit={(fps) => change({ fps })}
      />
      <Slider
        label="JPEG quality"
        value={capture.quality}
        min={10}
        max={95}
        step={5}
        format={String}
        onCommit={(quality) => change({ quality })}
      />
      <Slider
        label="Scale"
        value={capture.scale}
        min={0.2}
        max={1}
        step={0.05}
        format={percent}
        onCommit={(scale) => change({ scale })}
      />
      <div className="grid grid-cols-[5.25rem_1fr] items-center gap-2">
        <span className="text-muted">Capture mode</span>
        <Segmented
          label="Capture mode"
          options={MODES}
          value={capture.mode}
          onChange={(mode) => change({ mode })}
        />
      </div>
      {activeMode !== capture.mode && (
        <p className="text-2xs text-muted">
          This device has no {labelOf(capture.mode)}, so it streams {labelOf(activeMode)}.
        </p>
      )}
    </>
  );
}
