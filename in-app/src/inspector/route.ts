// The app's route, from the objects that its router provides to every screen.

import { descend, type Fiber, ownValue, propsOf, Tag } from "./fiber";

const MOST_CHARACTERS = 200;
const MOST_LEVELS = 20;

/** Expo Router's store, which lies around its navigation container. */
interface RouterStore {
  getRouteInfo(): { pathname: string };
}

/** React Navigation's container. */
interface Container {
  getRootState(): NavigationState | undefined;
}

interface NavigationState {
  index?: number;
  routes: { name: string; state?: NavigationState }[];
}

/** A path such as `/orders/7`, or the names of the screens, outermost first. Never a query. */
export function routeOf(tops: Fiber[]): string | undefined {
  let read: (() => string) | undefined;
  const visit = (fiber: Fiber) => {
    const value = !read && fiber.tag === Tag.provider ? propsOf(fiber).value : undefined;
    const has = (method: string) => typeof ownValue(value, method) === "function";
    if (has("getRouteInfo")) read = () => (value as RouterStore).getRouteInfo().pathname;
    else if (has("getRootState")) read = () => namesOf((value as Container).getRootState());
    return read ? undefined : true;
  };
  for (const top of tops) descend(top, true, visit);
  try {
    return read?.().slice(0, MOST_CHARACTERS) || undefined;
  } catch {
    // An object of the app's own may have a method of the same name.
    return undefined;
  }
}

function namesOf(root: NavigationState | undefined): string {
  const names: string[] = [];
  for (let state = root; state && names.length < MOST_LEVELS; ) {
    const route = state.routes[state.index ?? state.routes.length - 1];
    if (route) names.push(route.name);
    state = route?.state;
  }
  return names.join(" > ");
}
