// What agents, flows and people did to this device, and how each attempt ended.
import { Bot, Check, History, User, Workflow, X } from "lucide-react";
import type { TimelineEvent } from "@/generated/protocol";
import { useActivity } from "@/state/activity";
import { Empty } from "@/ui/empty";
import { Feed, formatDuration, Time } from "./feed";

const ACTORS = {
  agent: { name: "Agent", icon: Bot, colour: "text-agent" },
  flow: { name: "Flow", icon: Workflow, colour: "text-flow" },
  person: { name: "Person", icon: User, colour: "text-accent" },
};

export function Timeline() {
  const timeline = useActivity((activity) => activity.timeline);
  if (timeline.length === 0) {
    return (
      <Empty icon={History} title="Nothing has happened yet">
        Taps and typing appear here, whether by you, an agent or a flow.
      </Empty>
    );
  }
  return (
    <Feed label="Timeline" entries={timeline} keyOf={({ id }) => id}>
      {(entry) => <Entry entry={entry} />}
    </Feed>
  );
}

function Entry({ entry }: { entry: TimelineEvent }) {
  const { name, icon: Icon, colour } = ACTORS[entry.actor.kind];
  return (
    <>
      <Time ms={entry.timeMs} />
      <span title={entry.actor.name} className={`flex w-16 shrink-0 gap-1.5 font-medium ${colour}`}>
        <Icon className="mt-0.5 self-start" />
        <span className="self-baseline">{name}</span>
      </span>
      <p className="wrap-anywhere line-clamp-3 min-w-0 flex-1">
        {entry.summary}
        {entry.failure && <span className="ml-2 text-bad"> {entry.failure.message}</span>}
        {entry.cancelled && <span className="ml-2 text-muted"> Cancelled by its caller</span>}
      </p>
      <span className="shrink-0 text-2xs text-muted tabular-nums">
        {formatDuration(entry.durationMs)}
      </span>
      {entry.failure ? (
        <X role="img" aria-label="Failed" className="mt-0.5 self-start text-bad" />
      ) : (
        <Check role="img" aria-label="Done" className="mt-0.5 self-start text-good" />
      )}
    </>
  );
}
