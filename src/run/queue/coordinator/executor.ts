import { listSystemLibraries } from "../../../dataset/index.ts";
import { chooseToolchain } from "../../../rust/index.ts";
import type { Executor } from "../../execute/executor.ts";
import { isMutating, type Plan, type RunOptions } from "../../plan/plan.ts";
import { Server } from "../server.ts";
import { Coordinator } from "./coordinator.ts";
import { openJournal } from "./journal.ts";

/** Has workers make the attempts. Unless it mutates, this machine needs no key, sandbox or compiler. */
export async function queueExecutor(url: string, plan: Plan, options: RunOptions): Promise<Executor> {
  const compiles = [...plan.lineup.entries.values()].some(({ access }) => access !== "reads");
  const usesOwn = isMutating(plan) || (compiles && options.toolchain !== undefined);
  const toolchain = usesOwn ? (await chooseToolchain(options)).version : undefined;
  const note = (text: string) => options.listener?.({ kind: "note", text });
  if (Object.values(plan.lineup.modelAccess).some(({ headers }) => headers?.length))
    note("Headers are not put in the queue. Give each worker its own --header.");
  const server = await Server.connect(url, note, options.signal);
  return {
    sandbox: compiles ? (options.sandbox ?? "bubblewrap") : null,
    toolchain,
    // Each worker checks its own keys and sandbox.
    preflight: async () => {},
    async execute(work) {
      const journal = await openJournal(work.store.folder);
      // One list serves the whole run, since a sample's own might tell which it is.
      const libraries = plan.source.isTrusted ? listSystemLibraries(work.dataset.samples) : null;
      return new Coordinator(server, work, journal, libraries, options).run();
    },
    close: () => server.close(),
  };
}
