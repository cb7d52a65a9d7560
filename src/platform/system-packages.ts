import { existsSync } from "node:fs";
import path from "node:path";

const INSTALLERS = {
  "apt-get": "install -y",
  dnf: "install -y",
  pacman: "-S --noconfirm --needed",
  apk: "add",
} as const;
export type PackageManager = keyof typeof INSTALLERS;

/** A package's name: one for all, or one for each package manager. */
export type SystemPackage = string | Readonly<Record<PackageManager, string>>;

export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find((file) => existsSync(file));
}

export function packageManager(): PackageManager | undefined {
  return (Object.keys(INSTALLERS) as PackageManager[]).find(findProgram);
}

/** The command that installs a package on this machine; Debian's where no known manager is found. */
export function installCommand(name: SystemPackage): string {
  const manager = packageManager() ?? "apt-get";
  const sudo = process.getuid?.() === 0 ? "" : "sudo ";
  return `${sudo}${manager} ${INSTALLERS[manager]} ${typeof name === "string" ? name : name[manager]}`;
}
