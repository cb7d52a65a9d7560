import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { cacheRoot, isInside, locateInPackage } from "../../platform/index.ts";
import type { Volume } from "../limits/usage.ts";
import type { Mount, SandboxPlan } from "../sandbox.ts";

/** What compilers and linkers need. The rest of /etc describes the host. */
const SYSTEM = ["/usr", "/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d"];
/** Links into /usr on most systems, and folders on the others. */
const BESIDE_USR = ["/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const NEVER_HIDDEN = /^\/usr(\/local)?(\/(s?bin|lib\w*|include|share))?$/;

export const USER_ID = 1000;
export const TEXT_FILES = Object.entries({
  "/etc/passwd": `user:x:${USER_ID}:${USER_ID}::/tmp:/bin/bash\n`,
  "/etc/group": `user:x:${USER_ID}:\n`,
  "/etc/hosts": "127.0.0.1 localhost sandbox\n",
});

/** Where labels, samples or keys may lie. A global install or a container image puts these under /usr. */
export function privateFolders({ hidden = [] }: SandboxPlan): string[] {
  const ownPackage = locateInPackage();
  const folders = [ownPackage, cacheRoot(), homedir(), process.cwd(), "/usr/src", "/usr/local/src", ...hidden]
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder));
  // Inner ones first, since nothing can be mounted inside a folder that is already covered.
  return [...new Set(folders)]
    .filter((folder) => !NEVER_HIDDEN.test(folder))
    .sort((a, b) => b.length - a.length);
}

/** Where the `hidden` folders would show in a mount whose source is a real path. */
export function listCoveredPaths({ source, target }: Mount, hidden: readonly string[]): string[] {
  return hidden
    .filter((folder) => folder !== source && isInside(source, folder))
    .map((folder) => path.join(target, path.relative(source, folder)));
}

function mountFlags({ source, target }: Mount, hidden: readonly string[]): string[] {
  const real = realpathSync(source);
  const covers = listCoveredPaths({ source: real, target }, hidden);
  return ["--ro-bind", real, target, ...covers.flatMap((cover) => ["--tmpfs", cover, "--remount-ro", cover])];
}

/** The flags that decide what a sandbox sees. Releases before 0.8 lack two of those in `offered`. */
export function isolationFlags(
  plan: SandboxPlan,
  volumes: readonly Volume[],
  offered: ReadonlySet<string>,
): string[] {
  const ifOffered = (flag: string, ...values: string[]) => (offered.has(flag) ? [flag, ...values] : []);
  const system = [...SYSTEM, ...BESIDE_USR].filter((location) => existsSync(location));
  const links = BESIDE_USR.filter(
    (location) => system.includes(location) && lstatSync(location).isSymbolicLink(),
  );
  const mounts = system
    .filter((source) => !links.includes(source))
    .map((source) => ({ source, target: source }));
  const hidden = privateFolders(plan);
  return [
    ["--unshare-all", "--unshare-user", ...ifOffered("--disable-userns"), "--cap-drop", "ALL"],
    ["--die-with-parent", "--new-session", "--hostname", "sandbox", "--chdir", "/"],
    ["--uid", String(USER_ID), "--gid", String(USER_ID)],
    ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"],
    ...volumes.map(({ target, bytes }) => [...ifOffered("--size", String(bytes)), "--tmpfs", target]),
    ["--remount-ro", "/dev"],
    ...links.map((link) => ["--symlink", readlinkSync(link), link]),
    ...[...mounts, ...(plan.mounts ?? [])].map((mount) => mountFlags(mount, hidden)),
  ].flat();
}
