export function Kbd({ children }: { children: string }) {
  return (
    <kbd className="inline-block min-w-4 rounded border bg-raised px-1 text-center font-sans text-[10px] text-muted leading-3.5">
      {children}
    </kbd>
  );
}
