// A pill is green only on evidence: a painted frame, or an app that has answered.
import { useLink } from "@/link/socket";
import { usePicture } from "@/screen/picture";
import { useDevice } from "@/state/device";
import { explainNoReact, sentence } from "@/state/notice";
import { Button } from "@/ui/button";

const DOTS = { good: "bg-good", warn: "bg-warn", bad: "bg-bad", off: "border border-muted" };

interface PillProps {
  name: string;
  state: string;
  tone: keyof typeof DOTS;
  detail: string;
}

function Pill({ name, state, tone, detail }: PillProps) {
  return (
    <Button
      aria-label={`${name}: ${state}`}
      hint={detail}
      className="h-6 cursor-help rounded-full text-2xs"
    >
      <span className={`size-1.75 rounded-full ${DOTS[tone]}`} />
      {name}
    </Button>
  );
}

export function StreamPill() {
  const down = useLink(({ state }) => state === "down");
  const device = useDevice();
  const painted = usePicture(({ aspect }) => aspect !== null);
  const pill = (state: string, tone: PillProps["tone"], detail: string) => (
    <Pill name="Stream" state={state} tone={tone} detail={detail} />
  );
  if (down) return pill("offline", "bad", "The server is not answering.");
  if (!device) return pill("off", "off", "No device is connected.");
  const { stream } = device;
  if (stream.state === "retrying")
    return pill("interrupted", "bad", sentence(stream.error.message));
  if (stream.state === "stalled") {
    return pill("stalled", "warn", "The stream has stalled. Screenshots fill in until it returns.");
  }
  if (!painted) return pill("starting", "warn", "Waiting for the first frame.");
  return pill("live", "good", "The picture is live.");
}

export function BridgePill() {
  const react = useDevice()?.react;
  if (react?.connected) {
    const detail = `React is connected through the ${react.via}.`;
    return <Pill name="Bridge" state="connected" tone="good" detail={detail} />;
  }
  const detail = react ? explainNoReact(react) : "No React app.";
  return <Pill name="Bridge" state="not connected" tone="off" detail={detail} />;
}
