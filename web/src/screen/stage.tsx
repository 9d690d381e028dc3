// The device, or why there is none. Messages sit beside it, never on it.
import { CircleAlert, CircleCheck, PlugZap, Smartphone, Unplug, X } from "lucide-react";
import { useEffect } from "react";
import type { ErrorCode, Failure } from "@/generated/protocol";
import { DeviceList } from "@/header/device-list";
import { useLink } from "@/link/socket";
import { usePresence } from "@/state/device";
import { dismissNotice, explain, useNotice } from "@/state/notice";
import { IconButton } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { Prose } from "@/ui/prose";
import { Screen } from "./screen";

const NOTICE_MS = 12_000;
/** The server's next step for these names an action, whereas a person has the list below. */
const MENDED_BY_CHOOSING: ErrorCode[] = ["not_found", "ambiguous", "device_lost"];

export function Stage() {
  return (
    <main className="dotted flex h-full flex-col bg-stage">
      <div className="min-h-0 flex-1 p-3">
        <Content />
      </div>
      <NoticeBar />
    </main>
  );
}

function Content() {
  const link = useLink(({ state }) => state);
  const { presence } = usePresence();
  if (link === "down") {
    return (
      <Empty icon={PlugZap} title="The server is not answering">
        <p>
          Start it again with <code className="text-ink">agent-simulator</code>. This page
          reconnects by itself.
        </p>
      </Empty>
    );
  }
  switch (presence.state) {
    case "ready":
      return <Screen device={presence.device} />;
    case "connecting":
      return <Empty title="Connecting…" />;
    case "booting":
      return (
        <Empty title={`Booting ${presence.name}…`}>
          <p>This can take a minute. The screen appears as soon as it is ready.</p>
        </Empty>
      );
    case "absent":
      return (
        <Empty icon={Smartphone} title="Choose a device">
          <Choices problem={presence.problem} advice="Pick or boot a device, or open a web app." />
        </Empty>
      );
    case "lost":
      return (
        <Empty icon={Unplug} title={`Lost ${presence.name}`}>
          <Choices problem={presence.problem} advice="It is picked up as soon as it returns." />
        </Empty>
      );
  }
}

function Choices({ problem, advice }: { problem: Failure; advice: string }) {
  return (
    <>
      <p>
        <Prose>
          {explain(
            MENDED_BY_CHOOSING.includes(problem.code) ? { ...problem, nextStep: advice } : problem,
          )}
        </Prose>
      </p>
      <div className="mt-4 w-80 max-w-[calc(100vw-56px)] rounded-xl border bg-panel p-1.5 text-left text-ink shadow-sm">
        <DeviceList />
      </div>
    </>
  );
}

function NoticeBar() {
  const { notice } = useNotice();
  useEffect(() => {
    if (!notice || notice.stays) return;
    const timer = setTimeout(dismissNotice, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div role="alert" className="flex items-center gap-2 border-t bg-panel py-1 pr-1.5 pl-3">
      {notice.tone === "bad" ? (
        <CircleAlert className="text-bad" />
      ) : (
        <CircleCheck className="text-good" />
      )}
      <p className="wrap-anywhere line-clamp-4 flex-1">
        <span className="mr-2 font-medium">
          <Prose>{notice.message}</Prose>
        </span>{" "}
        <span className="text-muted">
          <Prose>{notice.detail}</Prose>
        </span>
      </p>
      <IconButton icon={X} label="Dismiss" onClick={dismissNotice} />
    </div>
  );
}
