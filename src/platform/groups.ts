export function addTo<Key, T>(groups: Map<Key, T[]>, key: Key, item: T): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

/** An item joins the group of each of its keys. Groups and their items keep their order. */
export function groupBy<T>(items: Iterable<T>, keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const key of keysOf(item)) addTo(groups, key, item);
  return groups;
}
