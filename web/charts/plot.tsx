import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Draws at the width that it is given, and again when that changes. */
export function Chart({ label, options }: { label: string; options: (width: number) => PlotOptions }) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(holder.current?.clientWidth ?? 0));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const svg = plot({ width, ...options(width) });
    // The page's policy forbids inline styles, and the style sheet has what this one says.
    svg.querySelector("style")?.remove();
    holder.current?.replaceChildren(svg);
  }, [width, options]);
  return <div class="chart" role="img" aria-label={label} ref={holder} />;
}
