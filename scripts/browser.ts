import type { Browser } from "playwright-core";
import { MissingToolError } from "../src/platform/errors.ts";
import { findProgram, installCommand } from "../src/platform/system-packages.ts";

export function findBrowser(): string | undefined {
  return ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);
}

/** The system's Chromium, headless. It can resolve no name, so it reaches only files and loopback. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new MissingToolError(`Chromium is missing. Run: ${installCommand("chromium")}`);
  const { chromium } = await import("playwright-core");
  const args = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
  ];
  return chromium.launch({ executablePath, args });
}
