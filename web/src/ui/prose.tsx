/** The server's words, which put commands between backticks. */
export function Prose({ children }: { children?: string }) {
  return children?.split(/`([^`]+)`/).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move
    index % 2 === 1 ? <code key={index}>{part}</code> : part,
  );
}
