// Lets a debugger read what the app has done and what it holds: `shopkeeper.state()`.

import { useProfile } from "@/account/store";
import { useTasks } from "@/inbox/store";
import { useOrderList } from "@/orders/store";
import { useSettings } from "@/settings/store";
import { events } from "./analytics";
import { queryClient } from "./query-client";

function state() {
  return {
    busy: queryClient.isFetching() + queryClient.isMutating() > 0,
    orderList: useOrderList.getState(),
    people: queryClient.getQueryData(["people"]),
    messages: queryClient.getQueryData(["messages"]),
    tasks: useTasks.getState(),
    settings: useSettings.getState(),
    profile: useProfile.getState(),
  };
}

if (__DEV__) Object.assign(globalThis, { shopkeeper: { events, state } });
