import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "./prose";

interface EmptyProps {
  /** Without one, it spins. */
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** Says why a place is empty, and what to do about it. */
export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div className="flex h-full overflow-y-auto p-4">
      <div role="status" className="m-auto flex max-w-80 flex-col items-center gap-1 text-center">
        <div className="mb-1.5 rounded-lg border bg-panel p-2 text-muted">
          {Icon ? <Icon className="size-4" /> : <LoaderCircle className="size-4 animate-spin" />}
        </div>
        <p className="wrap-anywhere font-semibold text-[13px]">
          <Prose>{title}</Prose>
        </p>
        <div className="wrap-anywhere space-y-1 text-pretty text-muted leading-relaxed">
          {children}
        </div>
      </div>
    </div>
  );
}
