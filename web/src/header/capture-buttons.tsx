// Saves a picture or a video of the screen to the browser's downloads.
import { Camera, Square, Video } from "lucide-react";
import { useEffect, useState } from "react";
import type { RecordOutput } from "@/generated/actions";
import { act } from "@/link/actions";
import { onMessage, request, useLink } from "@/link/socket";
import { useDevice, useLack, usePresence } from "@/state/device";
import { announce, attempt, warn } from "@/state/notice";
import { IconButton } from "@/ui/button";

function download(href: string, extension: string): void {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  Object.assign(document.createElement("a"), {
    href,
    download: `screen-${stamp}.${extension}`,
  }).click();
}

export function ScreenshotButton() {
  const save = async () => {
    download(`data:image/png;base64,${await request({ kind: "screenshot" })}`, "png");
  };
  return (
    <IconButton
      icon={Camera}
      label="Screenshot"
      unavailable={useLack()}
      onClick={() => attempt(save)}
    />
  );
}

/** Says where the video is if the server or the device goes while it is being recorded. */
function watchForInterruption(path: string): () => void {
  const report = () => warn("The video was interrupted", `The part that was saved is in ${path}`);
  const subscriptions = [
    useLink.subscribe(({ state }) => state === "down" && report()),
    usePresence.subscribe(({ presence }) => presence.state === "lost" && report()),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}

export function VideoButton() {
  const deviceId = useDevice()?.status.device.id;
  const [video, setVideo] = useState<RecordOutput>();
  const recording = video?.recording;
  const path = recording ? video.path : undefined;
  useEffect(() => (path ? watchForInterruption(path) : undefined), [path]);
  useEffect(() => {
    setVideo(undefined);
    if (!deviceId) return;
    // An agent, or another tab, may start and stop it too.
    const refresh = () => act("record", { action: "status" }).then(setVideo, () => {});
    void refresh();
    return onMessage("timeline", ({ events, past }) => {
      if (!past && events.some(({ action, failure }) => action === "record" && !failure))
        void refresh();
    });
  }, [deviceId]);

  async function toggle(): Promise<void> {
    const data = await act("record", { action: recording ? "stop" : "start" });
    setVideo(data);
    if (!("download" in data)) return;
    download(data.download, "mp4");
    announce("Saved the video", data.path);
  }
  return (
    <IconButton
      once
      icon={recording ? Square : Video}
      label={recording ? "Stop video" : "Record video"}
      className={recording ? "text-bad *:fill-current" : undefined}
      unavailable={useLack()}
      onClick={() => attempt(toggle)}
    />
  );
}
