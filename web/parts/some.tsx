import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { whole } from "../format.ts";

const MORE = 200;

/** The start of a list that may be very long, and the button that lengthens it. */
export function useSome<T>(items: readonly T[], first: number) {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  const more = left > 0 && (
    <button type="button" class="more" onClick={() => setCount(count + MORE)}>
      {left > MORE ? `Show ${MORE} of the other ${whole(left)}` : `Show ${left} more`}
    </button>
  );
  return [items.slice(0, count), more] as const;
}

interface Props<T> {
  readonly items: readonly T[];
  readonly first: number;
  readonly class?: string;
  readonly children: (item: T) => ComponentChildren;
}

export function Some<T>({ items, first, children, class: name }: Props<T>) {
  const [shown, more] = useSome(items, first);
  return (
    <>
      <ul class={name}>{shown.map(children)}</ul>
      {more}
    </>
  );
}
