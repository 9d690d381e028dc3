import { lazy, Suspense } from "react";
import type { CodeProps } from "./highlighted";

// The highlighter is the largest part of the studio, and many visits never need it.
const Highlighted = lazy(() => import("./highlighted"));

export function Code(props: CodeProps) {
  return (
    <Suspense>
      <Highlighted {...props} />
    </Suspense>
  );
}
