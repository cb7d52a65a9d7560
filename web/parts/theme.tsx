import { useLayoutEffect, useState } from "preact/hooks";

const KEY = "mizan-theme";

/** A browser may forbid storage, and then the choice lasts as long as the page. */
function stored(theme?: string): string {
  try {
    if (theme) localStorage.setItem(KEY, theme);
    return localStorage.getItem(KEY) ?? "auto";
  } catch {
    return theme ?? "auto";
  }
}

export function ThemeChoice() {
  const [theme, setTheme] = useState(stored);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <select
      aria-label="Theme"
      value={theme}
      onChange={({ currentTarget }) => setTheme(stored(currentTarget.value))}
    >
      <option value="auto">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
