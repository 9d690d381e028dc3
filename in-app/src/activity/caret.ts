/** A blinking caret would send two frames a second for ever, and make screenshots differ. */
export function steadyCaret() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":focus { caret-animation: manual }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}
