import { once } from "node:events";
import { existsSync, realpathSync, rmSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { sha256 } from "./digest.ts";
import { codeOf, InputError } from "./errors.ts";

/** Without links, although its last parts may not exist yet. */
export function realPathOf(location: string): string {
  return existsSync(location)
    ? realpathSync(location)
    : path.join(realPathOf(path.dirname(location)), path.basename(location));
}

async function isAnswered(address: string): Promise<boolean> {
  const socket = net.connect(address);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/**
 * Keeps other mizan processes on this machine out of `folder` during `use`. The lock is a listening
 * socket, because the system gives that up even when its process is killed.
 */
export async function exclusively<T>(folder: string, use: () => Promise<T>): Promise<T> {
  const name = `mizan-${sha256(realPathOf(path.resolve(folder))).slice(0, 32)}`;
  // Only Linux has sockets without a file. Elsewhere a killed process leaves its file behind.
  const address = process.platform === "linux" ? `\0${name}` : `/tmp/${name}`;
  if (address.startsWith("/") && !(await isAnswered(address))) rmSync(address, { force: true });
  const server = net.createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(address), "listening");
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new InputError(`Another mizan is working in ${folder}. Wait for it, or stop it first.`);
  }
  try {
    return await use();
  } finally {
    await new Promise((closed) => server.close(closed));
  }
}
