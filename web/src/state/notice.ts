// The one message under the device. Whatever a person asked for and did not get ends up here.
import { create } from "zustand";
import type { Failure, ReactStatus } from "@/generated/protocol";

interface Notice {
  tone: "good" | "bad";
  message: string;
  detail?: string;
  /** Until it is dismissed, as nobody may be looking when it comes. */
  stays?: boolean;
}

export const useNotice = create<{ notice: Notice | null }>(() => ({ notice: null }));

/** The server's answer to a request that it did not carry out. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Errors arrive in lower case, to follow a code; here they stand alone. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

export function explain({ message, nextStep }: Failure): string {
  return `${sentence(message)}. ${nextStep}`;
}

/** Where attaching would help, the server's next step names a tool, whereas a person has a button. */
export function explainNoReact({ problem, canAttach }: ReactStatus): string {
  if (!problem) return "No React app.";
  const nextStep = "Attach in the React tree of Layers, or keep both with the Metro plugin.";
  return explain(canAttach ? { ...problem, nextStep } : problem);
}

export function announce(message: string, detail?: string): void {
  useNotice.setState({ notice: { tone: "good", message, detail } });
}

export function complain({ message, nextStep }: { message: string; nextStep?: string }): void {
  useNotice.setState({ notice: { tone: "bad", message: sentence(message), detail: nextStep } });
}

export function warn(message: string, detail: string): void {
  useNotice.setState({ notice: { tone: "bad", message, detail, stays: true } });
}

export function dismissNotice(): void {
  useNotice.setState({ notice: null });
}

/** Runs what a person asked for, and shows its failure instead of throwing it. */
export async function attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) complain(error.failure);
    else complain({ message: error instanceof Error ? error.message : String(error) });
    return undefined;
  }
}
