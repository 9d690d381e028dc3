// Highlighted lines, scrolled to the one that matters. Tokens are React text, never markup.
import { Highlight } from "prism-react-renderer";
import { useLayoutEffect, useRef } from "react";
import { cn } from "./cn";

/** Colours come from the style sheet, so that they follow the theme. */
const NO_THEME = { plain: {}, styles: [] };
/** Colouring a minified line would freeze the page. */
const LONGEST_LINE = 400;

export interface CodeProps {
  label: string;
  lines: string[];
  startLine0: number;
  targetLine0: number;
  /** As Prism names it. */
  language: string;
}

export default function Highlighted({
  label,
  lines,
  startLine0,
  targetLine0,
  language,
}: CodeProps) {
  const scroller = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the marked row is found in the DOM
  useLayoutEffect(() => {
    // Not `scrollIntoView`, which would scroll the panel too.
    const box = scroller.current;
    const target = box?.querySelector<HTMLElement>("[aria-current]");
    if (!box || !target) return;
    const resized = new ResizeObserver(() => {
      box.scrollTop = target.offsetTop - box.clientHeight * 0.35;
    });
    resized.observe(box);
    return () => resized.disconnect();
  }, [targetLine0]);
  const shown = lines.map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line,
  );
  return (
    <section
      ref={scroller}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      className="relative h-full overflow-auto font-mono text-2xs leading-4.5 [tab-size:2]"
    >
      <Highlight code={shown.join("\n")} language={language} theme={NO_THEME}>
        {({ tokens, getTokenProps }) => (
          <pre className="w-max min-w-full py-1">
            {tokens.map((line, index) => {
              const line0 = startLine0 + index;
              const isTarget = line0 === targetLine0;
              return (
                <div
                  key={line0}
                  aria-current={isTarget || undefined}
                  className={cn(
                    "pr-3",
                    isTarget && "bg-chosen shadow-[inset_2px_0_var(--color-brand)]",
                  )}
                >
                  <span className="inline-block w-10 select-none pr-3 text-right text-muted">
                    {line0 + 1}
                  </span>
                  {line.map((token, position) => (
                    // biome-ignore lint/suspicious/noArrayIndexKey: tokens never move
                    <span key={position} {...getTokenProps({ token })} />
                  ))}
                </div>
              );
            })}
          </pre>
        )}
      </Highlight>
    </section>
  );
}
