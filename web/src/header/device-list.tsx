// Every device that can be shown or booted, kept fresh while it is on show, and a URL to open.

import { Check, Globe, Smartphone } from "lucide-react";
import { type FormEvent, useEffect, useState } from "react";
import type { DeviceInfo } from "@/generated/protocol";
import { request } from "@/link/socket";
import { openDevice, useDevice } from "@/state/device";
import { Button } from "@/ui/button";
import { Input } from "@/ui/input";
import { Prose } from "@/ui/prose";

const REFRESH_MS = 3000;
const VERBS = { booted: "Show", booting: "Booting…", shutdown: "Boot", unavailable: "Unavailable" };

function useListing(): DeviceInfo[] | undefined {
  const [listing, setListing] = useState<DeviceInfo[]>();
  useEffect(() => {
    let wanted = true;
    async function refresh() {
      if (!wanted) return;
      // While the server is away the stage says so, and the next round tries again.
      if (!document.hidden) await request({ kind: "devices" }).then(setListing, () => {});
      setTimeout(refresh, REFRESH_MS);
    }
    void refresh();
    return () => {
      wanted = false;
    };
  }, []);
  return listing;
}

export function DeviceList({ onChosen }: { onChosen?: () => void }) {
  const listing = useListing();
  const [address, setAddress] = useState("");
  function choose(device: string): void {
    openDevice(device);
    onChosen?.();
  }
  function openAddress(event: FormEvent): void {
    event.preventDefault();
    const typed = address.trim();
    choose(`web:${typed.includes("://") ? typed : `http://${typed}`}`);
  }
  return (
    <>
      <ul aria-label="Devices" className="max-h-72 overflow-y-auto">
        {listing?.map((device) => (
          <li key={device.id}>
            <DeviceRow device={device} onChoose={() => choose(device.id)} />
          </li>
        ))}
      </ul>
      {!listing && <p className="p-2 text-muted">Looking for devices…</p>}
      {listing?.length === 0 && (
        <p className="p-2 text-muted">
          No simulator or emulator was found.{" "}
          <code className="text-ink">agent-simulator doctor</code> says what to install.
        </p>
      )}
      <form className="mt-1.5 flex gap-1.5 border-t pt-1.5" onSubmit={openAddress}>
        <Input
          icon={Globe}
          label="Web app URL"
          placeholder="localhost:8081"
          required
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <Button type="submit" variant="solid">
          Open URL
        </Button>
      </form>
    </>
  );
}

function DeviceRow({ device, onChoose }: { device: DeviceInfo; onChoose: () => void }) {
  const current = useDevice()?.status.device.id === device.id;
  const Icon = device.platform === "web" ? Globe : Smartphone;
  return (
    <button
      type="button"
      aria-current={current}
      disabled={device.state === "unavailable"}
      className="flex w-full items-center gap-2.5 rounded-lg px-2 py-1.5 text-left leading-4 enabled:hover:bg-raised"
      onClick={onChoose}
    >
      <Icon className={`size-4 ${device.state === "booted" ? "text-good" : "text-muted"}`} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{device.name}</span>
        <span className="block truncate text-2xs text-muted">
          {[device.os, device.id].filter(Boolean).join(" · ")}
        </span>
        {device.problem && (
          <span className="block text-2xs text-warn">
            <Prose>{device.problem}</Prose>
          </span>
        )}
      </span>
      {current ? (
        <Check className="text-accent" />
      ) : (
        <span className="text-muted">{VERBS[device.state]}</span>
      )}
    </button>
  );
}
