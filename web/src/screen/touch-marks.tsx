// Shows where the screen was touched, in the colour of whoever touched it.
import { useEffect } from "react";
import { create } from "zustand";
import type { ActorKind, Ratio } from "@/generated/protocol";
import { onMessage } from "@/link/socket";
import { cn } from "@/ui/cn";

/** A little longer than the animation, which a hidden tab never finishes. */
const PULSE_MS = 900;

/** Drawn on the app rather than on the studio, so they do not follow its theme. */
const COLOURS: Record<ActorKind, string> = {
  person: "border-brand bg-brand/25",
  agent: "border-fuchsia-500 bg-fuchsia-500/35",
  flow: "border-cyan-500 bg-cyan-500/35",
};

interface Pulse {
  id: number;
  actor: ActorKind;
  at: Ratio;
}

const useMarks = create(() => ({ pulses: [] as Pulse[], fingers: [] as Ratio[] }));
let lastPulseId = 0;

export function pulse(actor: ActorKind, at: Ratio): void {
  const added = { id: ++lastPulseId, actor, at };
  useMarks.setState(({ pulses }) => ({ pulses: [...pulses, added] }));
  setTimeout(() => {
    useMarks.setState(({ pulses }) => ({ pulses: pulses.filter((it) => it !== added) }));
  }, PULSE_MS);
}

export function showFingers(fingers: Ratio[]): void {
  if (fingers.length + useMarks.getState().fingers.length > 0) useMarks.setState({ fingers });
}

const position = ({ x, y }: Ratio) => ({ left: `${x * 100}%`, top: `${y * 100}%` });

export function TouchMarks() {
  const { pulses, fingers } = useMarks();
  useEffect(
    () =>
      onMessage("timeline", ({ events, past }) => {
        // A person's own touch has pulsed already, when it went down.
        const others = past ? [] : events.filter(({ actor }) => actor.kind !== "person");
        for (const { actor, touches } of others) for (const at of touches) pulse(actor.kind, at);
      }),
    [],
  );
  return (
    <>
      {pulses.map(({ id, actor, at }) => (
        <span
          key={id}
          data-pulse={actor}
          style={position(at)}
          className={cn(
            "-translate-1/2 absolute size-14 animate-ring rounded-full border-2",
            COLOURS[actor],
          )}
        />
      ))}
      {fingers.map((at, index) => (
        <span
          key={index === 0 ? "first" : "second"}
          style={position(at)}
          className="-translate-1/2 absolute size-7 rounded-full border border-white bg-gray-500/50"
        />
      ))}
    </>
  );
}
