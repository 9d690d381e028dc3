import { Atom } from "lucide-react";
import type { ReactStatus } from "@/generated/protocol";
import { request } from "@/link/socket";
import { attempt, explain } from "@/state/notice";
import { Button } from "@/ui/button";
import { Empty } from "@/ui/empty";

export function NoReactApp({ status }: { status: ReactStatus }) {
  return (
    <Empty icon={Atom} title="No React app">
      {status.problem && <p>{explain(status.problem)}</p>}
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
