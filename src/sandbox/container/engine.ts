import { readFileSync } from "node:fs";
import { release } from "node:os";
import path from "node:path";
import { execa, parseCommandString } from "execa";
import {
  FailureError,
  findProgram,
  installCommand,
  locateInPackage,
  MissingToolError,
  memoize,
  onceEach,
  sha256,
} from "../../platform/index.ts";

/** Holds the Containerfile and the supervisor. */
export const CONTAINER_FOLDER = locateInPackage("container");
const CONTAINERFILE = path.join(CONTAINER_FOLDER, "Containerfile");
export const BUILD_COMMAND = "mizan doctor --build-image";
export const LABEL = "mizan.sandbox";
/** A container that hears nothing from its mizan for this long ends. */
export const LEASE_SECONDS = 600;

/** Docker or Podman. */
export interface Engine {
  readonly program: string;
  readonly isPodman: boolean;
}

export interface Image {
  readonly engine: Engine;
  readonly name: string;
  /** Containers start from this, so that a name moved during a run changes nothing. */
  readonly id: string;
}

export function ask(program: string, args: readonly string[]) {
  return execa(program, args, { cwd: "/", stdin: "ignore", reject: false, timeout: 120_000 });
}

/** What the user adds to each `run`. */
export function extraArguments(): string[] {
  return parseCommandString(process.env.MIZAN_CONTAINER_ARGS ?? "");
}

/** The default changes with the Containerfile, so that an outdated image is never taken for it. */
function imageName(): string {
  const tag = sha256(readFileSync(CONTAINERFILE)).slice(0, 12);
  return process.env.MIZAN_CONTAINER_IMAGE || `mizan-sandbox:${tag}`;
}

/** The client decides which flags exist. Docker's goes on to name its server, which may be Podman. */
function isPodmanClient(version: string): boolean {
  // Podman 3 and older name nobody, and only Docker's client indents its fields.
  const [client = ""] = version.split(/^Server:/m);
  return /^Client:\s+Podman/.test(client) || /^Version:/m.test(client);
}

/** The first engine that answers. */
async function findEngine(): Promise<Engine> {
  const named = process.env.MIZAN_CONTAINER_ENGINE;
  const complaints: string[] = [];
  for (const program of named ? [named] : ["podman", "docker"].filter(findProgram)) {
    const { failed, stdout, stderr, code } = await ask(program, ["version"]);
    if (!failed) return { program, isPodman: isPodmanClient(stdout) };
    complaints.push(
      code === "ENOENT"
        ? `MIZAN_CONTAINER_ENGINE names ${program}, which is not installed.`
        : `${program} does not answer (${stderr.trim()}). Start it.`,
    );
  }
  const remedy =
    process.platform === "linux" ? `Run: ${installCommand("podman")}` : "Install one and start it.";
  throw new MissingToolError(complaints.join(" ") || `Neither Podman nor Docker is installed. ${remedy}`);
}

/** Removes containers that stopped but stayed, as after a crash. Never a running one, nor one about to start. */
export async function sweep({ program }: Engine, label = LABEL, seconds = LEASE_SECONDS): Promise<void> {
  const filters = ["--filter", `label=${label}`, "--filter", `until=${seconds}s`];
  // Docker refuses while another run sweeps, which then does the work.
  await ask(program, ["container", "prune", "--force", ...filters]);
}

/** Nothing is pulled or built unasked. The first call also sweeps. */
export const findImage = memoize(async (): Promise<Image> => {
  const [engine, name] = [await findEngine(), imageName()];
  const { failed, stdout } = await ask(engine.program, ["image", "inspect", "--format", "{{.Id}}", name]);
  if (failed) {
    const unless = process.env.MIZAN_CONTAINER_IMAGE ? "Check MIZAN_CONTAINER_IMAGE, or run" : "Run";
    throw new MissingToolError(`${engine.program} has no image ${name}. ${unless}: ${BUILD_COMMAND}`);
  }
  await sweep(engine);
  return { engine, name, id: stdout };
});

/** The engine's progress goes to stderr. */
export async function buildImage(base?: string): Promise<void> {
  const [{ program }, name] = [await findEngine(), imageName()];
  if (process.env.MIZAN_CONTAINER_IMAGE && !(await ask(program, ["image", "inspect", name])).failed) {
    throw new FailureError(
      `MIZAN_CONTAINER_IMAGE names ${name}, which exists. Unset it, or name a new image.`,
    );
  }
  const from = base ? ["--build-arg", `BASE=${base}`] : [];
  const args = ["build", "--file", CONTAINERFILE, "--tag", name, ...from, CONTAINER_FOLDER];
  const { failed } = await execa(program, args, { stdio: ["inherit", 2, 2], reject: false });
  if (failed) {
    throw new FailureError(
      `${program} could not build ${name}. If it could not find the base image, give --base that image's full name, with its registry.`,
    );
  }
}

/** Docker Desktop and a Podman machine run containers in a virtual machine, on Linux too. */
export const sharesKernel = onceEach(async ({ program, isPodman }: Engine): Promise<boolean> => {
  const format = isPodman ? "{{.Host.Kernel}}" : "{{.KernelVersion}}";
  const { failed, stdout, stderr } = await ask(program, ["info", "--format", format]);
  if (failed) throw new MissingToolError(`${program} does not answer (${stderr.trim()}).`);
  return stdout === release();
});
