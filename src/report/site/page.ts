import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { locateInPackage, MissingToolError } from "../../platform/index.ts";
import { contentName } from "./data-files.ts";
import { PAGE_FILE } from "./folder.ts";

/** What Vite made of web/. */
const BUILT = locateInPackage("dist/web");

/** `file:` is for browsers in which no two local files share an origin. A page on a host cannot use it. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' file:",
  "style-src 'self' file:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="5" fill="#0f6b66"/><path d="M5 10h14M12 10l-4 8h8z" fill="#fff" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>',
);

/** Writes index.html and the page's code. It holds no text from a run: `index` names the data file. */
export function writePage(site: string, index: string): void {
  if (!existsSync(BUILT)) throw new MissingToolError(`${BUILT} is missing. Run: npm run build`);
  mkdirSync(path.join(site, "assets"), { recursive: true });
  const copy = (extension: string, kind = "page") => {
    const content = readFileSync(path.join(BUILT, `${kind}.${extension}`));
    const file = `assets/${contentName(kind, content)}.${extension}`;
    writeFileSync(path.join(site, file), content);
    return file;
  };
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>mizan</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="license" href="${copy("txt", "licences")}">
<link rel="stylesheet" href="${copy("css")}">
<script defer src="${copy("js")}"></script>
</head>
<body data-index="${index}">
<noscript>This report needs JavaScript. For plain tables, run: mizan report --format markdown</noscript>
</body>
</html>
`;
  writeFileSync(path.join(site, PAGE_FILE), html);
}
