import { Atom } from "lucide-react";
import type { ReactStatus } from "@/generated/protocol";
import { request } from "@/link/socket";
import { attempt, explainNoReact } from "@/state/notice";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { Prose } from "@/ui/prose";

export function NoReactApp({ status }: { status: ReactStatus }) {
  return (
    <Empty icon={Atom} title="No React app">
      <p>
        <Prose>{explainNoReact(status)}</Prose>
      </p>
      {status.canAttach && (
        <Button
          variant="solid"
          className="mt-2"
          onClick={() => attempt(() => request({ kind: "attachReact" }))}
        >
          Attach, and close React Native DevTools
        </Button>
      )}
    </Empty>
  );
}
