// What is on show is in the address, so that a reload and the Back button keep it.
import { useLayoutEffect, useState } from "preact/hooks";

export interface Route {
  id: string;
  /** With none, the newest. */
  version?: number;
  /** The version to compare with. */
  from?: number;
  tab?: "conversation";
}

function routeInAddress(): Route {
  const [id = "", query] = location.hash.slice(1).split("?");
  const parameters = new URLSearchParams(query);
  return {
    id,
    version: Number(parameters.get("version")) || undefined,
    from: Number(parameters.get("from")) || undefined,
    tab: parameters.get("tab") === "conversation" ? "conversation" : undefined,
  };
}

export function addressOf({ id, ...rest }: Route): string {
  const given = Object.entries(rest).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  return `#${id}?${given.join("&")}`;
}

export function go(route: Route): void {
  location.hash = addressOf(route);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(routeInAddress);
  useLayoutEffect(
    () => window.addEventListener("hashchange", () => setRoute(routeInAddress())),
    [],
  );
  return route;
}
