import { ScrollViewStyleReset } from "expo-router/html";
import type { PropsWithChildren } from "react";

export default function Html({ children }: PropsWithChildren) {
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        {/* Without one, every navigation asks for /favicon.ico and logs a 404. */}
        <link rel="icon" href="data:," />
        <ScrollViewStyleReset />
      </head>
      <body>{children}</body>
    </html>
  );
}
