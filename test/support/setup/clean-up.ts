// Runs for each test file. Files share a process, so this ends what the end of a process would.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { Worker } from "node:worker_threads";
import { afterAll, vi } from "vitest";

// Each file gets its own copy of src/, with nothing remembered. Only the libraries stay loaded.
vi.resetModules();
const { removeScratchFolders } = await import("../scratch.ts");

const env = { ...process.env };
const [children, threads] = [[], []];
const keepChild = (message) => children.push(message.process);
// Node's own threads, such as that of a loader's hooks, are of a subclass.
const keepThread = (thread) => thread.constructor === Worker && threads.push(thread);
subscribe("child_process", keepChild);
process.on("worker", keepThread);

afterAll(async () => {
  unsubscribe("child_process", keepChild);
  process.off("worker", keepThread);
  for (const child of children) if (child.pid) child.kill("SIGKILL");
  await Promise.all(threads.map((thread) => thread.terminate()));
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  removeScratchFolders();
});
