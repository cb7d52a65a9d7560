// The command line. Each command reads its flags, calls the library and prints. This file imports no other
// folder, so that `mizan --help` is quick.
//
// commands/  a file for each, listed in commands.ts
// flags/     the flags that commands share, and study files
// output/    tables, progress and errors
import { createRequire } from "node:module";
import { Command, CommanderError, type CommandUnknownOpts } from "commander";
import { COMMANDS } from "./commands.ts";
import { refuseRepeatedFlags } from "./flags/repeated.ts";

async function main(args: readonly string[]): Promise<void> {
  const program = new Command("mizan")
    .description("Measures how well a model, agent or analyser finds real memory-safety bugs in Rust.")
    .version(createRequire(import.meta.url)("mizan/package.json").version)
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  const called = args[0] === "help" ? args[1] : args[0];
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary);
    // Only the called command's code is loaded, which keeps `--help` quick.
    if (name === called) (await load()).define(command);
    const leaves: readonly CommandUnknownOpts[] = command.commands.length > 0 ? command.commands : [command];
    for (const leaf of leaves) {
      leaf.option("--json", "print one JSON document on stdout");
    }
  }
  refuseRepeatedFlags(program);
  await program.parseAsync(args, { from: "user" });
}

// A reader such as `head` may close the pipe early. Progress that nobody can read is no reason to abandon paid work.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
process.stderr.on("error", () => {});

const args = process.argv.slice(2);
try {
  await main(args);
} catch (error) {
  const hasShownHelp = error instanceof CommanderError && error.exitCode === 0;
  if (!hasShownHelp) (await import("./output/failure.ts")).reportFailure(error, args.includes("--json"));
}
