import type { ReactNode } from "react";

interface SectionProps {
  title: string;
  controls?: ReactNode;
  children: ReactNode;
}

export function Section({ title, controls, children }: SectionProps) {
  return (
    <section aria-label={title} className="space-y-1.5 border-b px-3 py-2.5 last:border-b-0">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-semibold text-2xs">{title}</h3>
        {controls}
      </div>
      {children}
    </section>
  );
}

/** Names and values, leaving out those that have no value. */
export function Attributes({ values }: { values: [string, ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[minmax(5rem,auto)_1fr] gap-x-3 gap-y-1">
      {values.map(
        ([name, value]) =>
          value !== undefined &&
          value !== null && (
            <div key={name} className="contents">
              <dt className="max-w-36 truncate text-muted">{name}</dt>
              <dd className="wrap-anywhere min-w-0 whitespace-pre-wrap">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
