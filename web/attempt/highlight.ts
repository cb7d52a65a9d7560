import { useEffect, useState } from "preact/hooks";
import {
  createCssVariablesTheme,
  createHighlighterCoreSync,
  type HighlighterCore,
  type ThemedToken,
} from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import rust from "shiki/langs/rust.mjs";
import toml from "shiki/langs/toml.mjs";

/** Its colours are variables, so one pass serves light and dark. */
const THEME = createCssVariablesTheme({ name: "variables", variablePrefix: "--code-" });
const LANGUAGES = new Map([
  ["rs", "rust"],
  ["toml", "toml"],
  ["lock", "toml"],
]);
const LINES_AT_ONCE = 150;
const LONGEST_LINE = 1000;

let highlighter: HighlighterCore | undefined;

/** The tokens of as many of `lines` as are done. The work comes in slices, so that the page stays alive. */
export function useHighlighted(file: string, lines: readonly string[]): readonly ThemedToken[][] {
  const [done, setDone] = useState({ lines, tokens: [] as ThemedToken[][] });
  useEffect(() => {
    const lang = LANGUAGES.get(file.split(".").at(-1) ?? "");
    if (!lang) return;
    highlighter ??= createHighlighterCoreSync({
      themes: [THEME],
      langs: [rust, toml],
      engine: createJavaScriptRegexEngine(),
    });
    const { codeToTokens } = highlighter;
    const tokens: ThemedToken[][] = [];
    const options = { lang, theme: "variables", tokenizeMaxLineLength: LONGEST_LINE };
    const slice = (grammarState?: ReturnType<typeof codeToTokens>["grammarState"]) => {
      const next = lines.slice(tokens.length, tokens.length + LINES_AT_ONCE);
      const result = codeToTokens(next.join("\n"), { ...options, grammarState });
      tokens.push(...result.tokens);
      setDone({ lines, tokens });
      if (tokens.length < lines.length) timer = setTimeout(() => slice(result.grammarState));
    };
    let timer = setTimeout(() => slice());
    return () => clearTimeout(timer);
  }, [file, lines]);
  return done.lines === lines ? done.tokens : [];
}
