// The body of a function that a debugger calls with the arguments of a console call.

import { consoleLine } from "../values/console-line";

declare const logged: unknown[];
declare const answer: { line: string };

answer.line = consoleLine(logged);
