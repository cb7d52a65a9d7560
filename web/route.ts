import { useEffect, useState } from "preact/hooks";

/** Everything that a page shows is named after the `#`, which every host and file:// leave alone. */
export interface Route {
  readonly page: string;
  readonly params: URLSearchParams;
}

/** An empty value takes its parameter away. */
export type Changes = Readonly<Record<string, string | number | readonly string[] | undefined>>;

function currentRoute(): Route {
  const [, page = "", query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { page, params: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

export function linkTo({ page, params }: Route, changes: Changes = {}): string {
  const next = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const one of [value ?? []].flat()) if (one !== "") next.append(name, String(one));
  }
  const query = next.toString();
  return `#/${page}${query && "?"}${query}`;
}

/** The route to another page, with only the parameters in `kept`. */
export function moveTo({ params }: Route, page: string, kept: readonly string[]): Route {
  return { page, params: new URLSearchParams([...params].filter(([name]) => kept.includes(name))) };
}

export function change(changes: Changes): void {
  location.hash = linkTo(currentRoute(), changes);
}
