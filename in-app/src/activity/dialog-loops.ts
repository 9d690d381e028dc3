/**
 * The browser can end a script only where V8 looks for interrupts: on entering a function, and once
 * in thousands of a loop's rounds. So a loop of bare dialogs could not be ended for minutes.
 */
export function makeDialogLoopsEndable() {
  const throughScript = <Dialog extends (...values: never[]) => unknown>(dialog: Dialog) =>
    new Proxy(dialog, { apply: (target, self, values) => Reflect.apply(target, self, values) });
  window.alert = throughScript(window.alert);
  window.confirm = throughScript(window.confirm);
  window.prompt = throughScript(window.prompt);
}
