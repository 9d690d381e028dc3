// Asks the server for only what is on show, so that a hidden tab or a closed panel costs nothing.
import { useEffect } from "react";
import { create } from "zustand";
import type { Watch } from "@/generated/protocol";
import { onOpen, send } from "./socket";

type Topic = "elements" | "components" | "logs";

const useDemand = create(() => ({ elements: 0, components: 0, logs: 0, h264: false }));
let lastSent = "";

/** Keeps a topic flowing while the calling component is mounted and `wanted` holds. */
export function useTopic(topic: Topic, wanted = true): void {
  useEffect(() => {
    if (!wanted) return;
    const count = (by: number) => useDemand.setState((now) => ({ [topic]: now[topic] + by }));
    count(1);
    return () => count(-1);
  }, [topic, wanted]);
}

/** Calls `forget` when nothing on show needs a topic any more, so its news stops coming. */
export function onTopicEnd(topic: Topic, forget: () => void): void {
  useDemand.subscribe(() => queueMicrotask(() => useDemand.getState()[topic] === 0 && forget()));
}

export function acceptH264(h264: boolean): void {
  useDemand.setState({ h264 });
}

function announce(): void {
  const demand = useDemand.getState();
  const visible = !document.hidden;
  const codec = demand.h264 ? "h264" : "jpeg";
  const watch: Watch = {
    frames: visible ? codec : "off",
    elements: visible && demand.elements > 0,
    components: visible && demand.components > 0,
    logs: demand.logs > 0,
  };
  if (JSON.stringify(watch) === lastSent) return;
  lastSent = JSON.stringify(watch);
  send({ type: "watch", ...watch });
}

export function followDemand(): void {
  // Deferred, so that a panel which unmounts and mounts at once changes nothing.
  useDemand.subscribe(() => queueMicrotask(announce));
  document.addEventListener("visibilitychange", announce);
  onOpen(() => {
    lastSent = "";
    announce();
  });
}
