// The app's console, its failed requests and the device's log.
import { ScrollText } from "lucide-react";
import type { LogLevel, Source } from "@/generated/protocol";
import { briefSource } from "@/layers/layer";
import { useActivity } from "@/state/activity";
import { useLack } from "@/state/device";
import { useEditorLink } from "@/state/editor";
import { Empty } from "@/ui/empty";
import { Feed, Time } from "./feed";

const COLOURS: Record<LogLevel, string> = {
  debug: "text-muted",
  info: "text-ink",
  warn: "text-warn",
  error: "text-bad",
};

export function Logs() {
  const logs = useActivity((activity) => activity.logs);
  const lack = useLack("logs");
  if (logs.length === 0) {
    return (
      <Empty icon={ScrollText} title="No logs">
        {lack ?? "What the app logs appears here, with the line that logged it."}
      </Empty>
    );
  }
  return (
    <Feed label="Logs" entries={logs} keyOf={({ number }) => number}>
      {({ timeMs, level, message, source }) => (
        <>
          <Time ms={timeMs} />
          <span className={`w-9 shrink-0 font-medium text-2xs ${COLOURS[level]}`}>{level}</span>
          <p
            className={`wrap-anywhere line-clamp-12 min-w-0 flex-1 whitespace-pre-wrap font-mono text-2xs ${COLOURS[level]}`}
          >
            {message}
          </p>
          {source && <SourceLink source={source} />}
        </>
      )}
    </Feed>
  );
}

function SourceLink({ source }: { source: Source }) {
  return (
    <a {...useEditorLink(source)} className="shrink-0 text-2xs text-accent underline">
      {briefSource(source)}
    </a>
  );
}
