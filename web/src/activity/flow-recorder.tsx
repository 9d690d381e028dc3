// Records what is done to the device as a flow, then replays or saves it.
import { CircleDot, FileText, ListChecks, Play, Square, Workflow } from "lucide-react";
import { useState } from "react";
import { useLack } from "@/state/device";
import { sentence } from "@/state/notice";
import { setMode, useSelection } from "@/state/selection";
import { Button } from "@/ui/button";
import { Code } from "@/ui/code";
import { Empty } from "@/ui/empty";
import { Input } from "@/ui/input";
import { formatDuration } from "./feed";
import { keepDraft, record, replay, save, stopRecording, useFlow } from "./flow-state";

export function RecordButton({ onStart }: { onStart: () => void }) {
  const recording = useFlow(({ draft }) => draft?.recording);
  const lack = useLack();
  if (recording) {
    return (
      <Button once className="text-bad" hint="Stop recording the flow" onClick={stopRecording}>
        <Square className="fill-current" /> Stop
      </Button>
    );
  }
  return (
    <Button once hint="Record a new flow" unavailable={lack} onClick={() => record().then(onStart)}>
      <CircleDot className="text-bad" /> Record
    </Button>
  );
}

export function FlowRecorder() {
  const { draft, replay: outcome, taken } = useFlow();
  const asserting = useSelection(({ mode }) => mode === "assert");
  const [path, setPath] = useState("flows/recorded.yaml");
  if (!draft || (!draft.recording && draft.steps === 0)) {
    return (
      <Empty icon={Workflow} title="No flow yet">
        Press Record, then use the app. Each step is written down, ready to replay.
      </Empty>
    );
  }
  const lines = draft.yaml.trimEnd().split("\n");
  const running = outcome?.state === "running" ? "The flow is running." : null;
  const empty = draft.steps === 0 ? "The flow has no steps yet." : null;
  return (
    <div className="flex h-full flex-col">
      <div className="flex flex-wrap gap-1.5 border-b p-1.5">
        <Button
          variant={asserting ? "solid" : "outline"}
          aria-pressed={asserting}
          hint="Then click what must be visible"
          unavailable={running}
          onClick={() => setMode(asserting ? "drive" : "assert")}
        >
          <ListChecks /> Add assertion
        </Button>
        <Button variant="outline" unavailable={running ?? empty} onClick={replay}>
          <Play /> Replay
        </Button>
        <form
          className="flex min-w-56 flex-1 gap-1.5"
          onSubmit={(event) => {
            event.preventDefault();
            void save(path);
          }}
        >
          <Input
            icon={FileText}
            label="Flow path"
            required
            value={path}
            onChange={(event) => setPath(event.target.value)}
            // A Return that is held down would go on to replace the file.
            onKeyDown={(event) => event.key === "Enter" && event.repeat && event.preventDefault()}
          />
          <Button once type="submit" variant="solid" unavailable={empty}>
            {taken === path ? "Replace file" : "Save"}
          </Button>
        </form>
      </div>
      {taken === path && <p className="border-b px-3 py-1 text-warn">That file already exists.</p>}
      <DiscardQuestion />
      <Verdict />
      <div className="min-h-0 flex-1">
        <Code
          label="Recorded flow"
          language="yaml"
          lines={lines}
          startLine0={0}
          targetLine0={lines.length - 1}
        />
      </div>
    </div>
  );
}

function DiscardQuestion() {
  if (!useFlow((flow) => flow.askingToDiscard)) return null;
  return (
    <div role="alert" className="flex flex-wrap items-center gap-1.5 border-b py-1.5 pr-1.5 pl-3">
      <p className="flex-1 text-warn">This flow is not saved. A new recording would discard it.</p>
      <Button variant="outline" onClick={keepDraft}>
        Keep it
      </Button>
      <Button once variant="outline" onClick={() => record({ overwrite: true })}>
        Discard and record
      </Button>
    </div>
  );
}

function Verdict() {
  const outcome = useFlow((flow) => flow.replay);
  if (!outcome) return null;
  return (
    <p
      role="status"
      data-testid="flow-verdict"
      className="wrap-anywhere border-b px-3 py-1 font-medium"
    >
      {outcome.state === "running" && <span className="text-muted">Replaying…</span>}
      {outcome.state === "passed" && (
        <span className="text-good">
          Passed {outcome.steps} steps in {formatDuration(outcome.durationMs)}
          {[...new Set(outcome.warnings)].map((warning) => (
            <span key={warning} className="block text-warn">
              Warning: {warning}
            </span>
          ))}
        </span>
      )}
      {outcome.state === "failed" && (
        <span className="text-bad">Failed. {sentence(outcome.reason)}</span>
      )}
    </p>
  );
}
