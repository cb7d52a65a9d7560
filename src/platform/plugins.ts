import { existsSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { InputError, messageOf } from "./errors.ts";

/** Lets a plugin anywhere on disk import the mizan that is running, whether or not it is installed there. */
const HOOK = `export function resolve(name, context, next) {
  return next(name, name === "mizan" ? { ...context, parentURL: ${JSON.stringify(import.meta.url)} } : context);
}`;

let isHooked = false;

/** The default export of a user's JavaScript module. It runs in this process, with the user's rights. */
export async function importPlugin(file: string): Promise<unknown> {
  if (!existsSync(file)) throw new InputError(`The plugin ${file} does not exist.`);
  if (!isHooked) register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
  isHooked = true;
  try {
    const exported: { default?: unknown } = await import(pathToFileURL(file).href);
    return exported.default;
  } catch (error) {
    throw new InputError(
      `The plugin ${file} cannot be loaded: ${messageOf(error)}\nIt must be an ES module in JavaScript, such as plugin.mjs.`,
    );
  }
}
