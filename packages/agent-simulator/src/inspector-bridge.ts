// Starts the bridge in a development bundle. Metro removes the whole branch from a production one.
//
// This file is also used as a Metro polyfill, which has no `require`. The bridge is therefore a
// string: Babel would rewrite its syntax into calls to helpers that it imports.

declare const __DEV__: boolean;
declare const BRIDGE_SOURCE: string;

if (__DEV__) {
  new Function(BRIDGE_SOURCE)();
}
