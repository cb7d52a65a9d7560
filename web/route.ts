import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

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

/** How far down each address was when the reader left it. A browser restores that before the page is drawn. */
const depths = new Map<string, number>();
history.scrollRestoration = "manual";
addEventListener("hashchange", ({ oldURL }) => depths.set(oldURL, scrollY));

/** Does on another page what a browser would on another document. A message that is named scrolls itself. */
export function useArrival({ page, params }: Route, content: RefObject<HTMLElement | null>): void {
  const last = useRef(page);
  useEffect(() => {
    if (last.current !== page && !params.has("message")) {
      content.current?.focus({ preventScroll: true });
      scrollTo(0, depths.get(location.href) ?? 0);
    }
    last.current = page;
  }, [page, params, content]);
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
