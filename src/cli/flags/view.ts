import { choose } from "../../platform/index.ts";
import { BUG_ORIGINS, type View } from "../../report/index.ts";
import { addFilterFlags, collectList, isoDate, parseProtocol, toFilters } from "./common.ts";
import { defineFlags, type InferFlags } from "./group.ts";
import { parseTask } from "./task.ts";

export const addViewFlags = defineFlags((command) =>
  addFilterFlags(
    command.option(
      "--protocol <name>",
      "score under blind or paper (default: each run's own)",
      parseProtocol,
    ),
  )
    .optionsGroup("Filters:")
    .option("--until <date>", "disclosed on or before this day (YYYY-MM-DD)", isoDate)
    .option("--task <name>", "only the runs of this task", parseTask)
    .option("--bugs <name>", "only the runs on real bugs, or on planted ones", (typed) =>
      choose("value of --bugs", typed, BUG_ORIGINS),
    )
    .option("--split <name>", "only these splits", collectList(String))
    .option("--model <name>", "only these models, agents or entrants", collectList(String))
    .optionsGroup("Options:"),
);

export function toView(flags: InferFlags<typeof addViewFlags>): View {
  const { task, bugs, protocol, until, split, model } = flags;
  return { ...toFilters(flags), task, bugs, protocol, until, splits: split, models: model };
}
