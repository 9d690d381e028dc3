// The flow being recorded. The draft lives on the server, shared by all who use the device.
import { create } from "zustand";
import type { FlowDraft, InputOf } from "@/generated/actions";
import type { Ratio } from "@/generated/protocol";
import { act } from "@/link/actions";
import { onMessage } from "@/link/socket";
import { currentDevice, onDeviceChange } from "@/state/device";
import { announce, attempt, Refusal } from "@/state/notice";
import { setMode } from "@/state/selection";

type DraftVerb = "record" | "stop" | "assert" | "status" | "save";

type Replay =
  | { state: "running" }
  | { state: "passed"; steps: number; durationMs: number; warnings: string[] }
  | { state: "failed"; reason: string };

interface Flow {
  draft: FlowDraft | null;
  replay: Replay | null;
  /** A path that already holds a file, which saving again will replace. */
  taken: string | null;
  /** Record was pressed, and would drop a draft that is not saved. */
  askingToDiscard: boolean;
}

const NOTHING = { draft: null, replay: null, taken: null, askingToDiscard: false };
export const useFlow = create<Flow>(() => NOTHING);

async function change(
  action: DraftVerb,
  input: Omit<InputOf<"flow">, "action"> = {},
): Promise<FlowDraft> {
  const draft = await act("flow", { action, ...input });
  useFlow.setState({ draft });
  return draft;
}

/** The server decides whether the draft is unsaved, as an agent may have just added to it. */
export function record({ overwrite = false } = {}): Promise<unknown> {
  keepDraft();
  setMode("drive");
  return attempt(async () => {
    try {
      await change("record", { overwrite });
      useFlow.setState({ replay: null });
    } catch (error) {
      if (!(error instanceof Refusal && error.message.includes("unsaved draft"))) throw error;
      await change("status");
      useFlow.setState({ askingToDiscard: true });
    }
  });
}

export const keepDraft = () => useFlow.setState({ askingToDiscard: false });

export const stopRecording = () => attempt(() => change("stop"));

export function addAssertion(at: Ratio): Promise<unknown> {
  setMode("drive");
  return attempt(() => change("assert", at));
}

export function save(path: string): Promise<unknown> {
  const overwrite = useFlow.getState().taken === path;
  useFlow.setState({ taken: null, askingToDiscard: false });
  return attempt(async () => {
    try {
      await change("save", { path, overwrite });
      announce("Saved the flow", path);
    } catch (error) {
      if (!(error instanceof Refusal && error.message.includes("already exists"))) throw error;
      useFlow.setState({ taken: path });
    }
  });
}

export async function replay(): Promise<void> {
  useFlow.setState({ replay: { state: "running" } });
  try {
    if (useFlow.getState().draft?.recording) await change("stop");
    let run = await act("flow", { action: "run" });
    while ("running" in run) run = await act("flow", { action: "wait", run: run.run });
    const { steps, durationMs, warnings } = run;
    useFlow.setState({ replay: { state: "passed", steps: steps.length, durationMs, warnings } });
  } catch (error) {
    useFlow.setState({
      replay: { state: "failed", reason: error instanceof Error ? error.message : String(error) },
    });
  }
}

export function followFlow(): void {
  // A refresh is nobody's request, so its failure is not worth a notice.
  const refresh = () => change("status").catch(() => {});
  onDeviceChange(() => {
    useFlow.setState(NOTHING);
    if (currentDevice()) void refresh();
  });
  onMessage("timeline", ({ events }) => {
    const recording = useFlow.getState().draft?.recording;
    if (recording || events.some(({ action, failure }) => action === "flow" && !failure))
      void refresh();
  });
}
