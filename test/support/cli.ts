import { fileURLToPath } from "node:url";
import { execa } from "execa";

export const BIN = fileURLToPath(new URL("../../bin/mizan.js", import.meta.url));

/** Runs the built command line as a user would. A non-zero exit does not reject. */
export function mizan(args, options = {}) {
  return execa(process.execPath, [BIN, ...args], { reject: false, stdin: "ignore", ...options });
}

/** The JSON document of a command that must succeed. */
export async function mizanJson(args, options = {}) {
  const { exitCode, stdout, stderr } = await mizan([...args, "--json"], options);
  if (exitCode !== 0) throw new Error(`mizan ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  return JSON.parse(stdout);
}
