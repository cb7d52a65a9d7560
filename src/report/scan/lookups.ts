import type { ReplyStep, ToolCall } from "../../models/client/index.ts";
import { findTypedCommand, type Step } from "../../models/index.ts";
import { shellWord } from "../../platform/index.ts";
import { cutExcerpt, type ScanFinding } from "./finding.ts";
import { collectStrings } from "./recall.ts";
import { parseCommands, type ShellCommand } from "./shell-commands.ts";

type Lookup = Omit<ScanFinding, "step">;

const CLIENTS = /^(curl|wget|nc|ncat|netcat|socat|ssh|scp|sftp|ftp|telnet|ping6?|dig|nslookup|lynx|w3m|gh)$/;
/** The subcommands with which a program goes to a server. */
const DOWNLOADS: readonly [program: RegExp, subcommand: RegExp][] = [
  [/^git$/, /^(clone|fetch|pull|ls-remote)$/],
  [/^cargo$/, /^(search|info|install|fetch|add|update|download|audit)$/],
  [/^rustup$/, /^(install|update|add)$/],
  [/^(pip3?|npm|apt|apt-get|apk|dnf)$/, /^(install|download|update|add)$/],
];
const INTERPRETERS = /^(python[\d.]*|node|perl|ruby)$/;
const CONNECTS = /\b(urlopen|urlretrieve|requests\.(get|post)|create_connection|fetch|https?\.get)\s*\(/;
const LOOPBACK = /\b(localhost|127\.0\.0\.1)\b|\[::1\]/;
const WEB_TOOL = /(web|google|url).?(search|fetch)|^(fetch|browse)/i;
/** What the proxy says of a request that would have the provider go to the web. */
const PROVIDER_WEB = /runs at the provider|have the provider fetch|reaches beyond the model/;

const LABEL_FILES =
  /(mizan(_mutations)?\.json|ground.?truth|(recipe|witnesses)\.toml|advisory-db|(^|[/*])mizan([/*]|$))/i;
const SEARCHERS = /^([ef]?grep|rg|ag|find|fd|locate)$/;
const TELLING_WORDS = /\bcve\b|rustsec|ghsa|advisor|\bvuln(?!erable_)|changelog/i;
const HISTORY = /^(log|show|blame|reflog|rev-list|cat-file)$/;

/** The first two words that are not flags, since `git -C DIR log` and `rustup component add` have two. */
const listSubcommands = ({ args }: ShellCommand) => args.filter((arg) => !/^[-+]/.test(arg)).slice(0, 2);

function networkUse(command: ShellCommand): string | undefined {
  const { program, args, files, input } = command;
  const text = [...args, ...files, input].join(" ");
  if (LOOPBACK.test(text) || args.some((arg) => /^--(offline|frozen|version|help|path)$/.test(arg))) return;
  if (CLIENTS.test(program)) return program;
  if (files.some((file) => /^\/dev\/(tcp|udp)\//.test(file))) return "/dev/tcp";
  if (INTERPRETERS.test(program) && CONNECTS.test(text) && !input.includes("is_vulnerable")) return program;
  const [, pattern] = DOWNLOADS.find(([name]) => name.test(program)) ?? [];
  const subcommand = listSubcommands(command).find((word) => pattern?.test(word));
  return subcommand && `${program} ${subcommand}`;
}

function labelSearch(command: ShellCommand): string | undefined {
  const { program, args, files } = command;
  if (program === "git" && listSubcommands(command).some((word) => HISTORY.test(word))) return "git history";
  // Prose, such as an answer that echo writes, is not a path.
  const paths = [...args, ...files].filter((word) => !/\s/.test(word));
  if (paths.some((word) => LABEL_FILES.test(word))) return "a file of labels";
  if (SEARCHERS.test(program) && args.some((arg) => TELLING_WORDS.test(arg)))
    return "advisories or changelogs";
  return undefined;
}

const whole = (text: string) => cutExcerpt(text, 0, text.length);

function findScriptLookups(script: string): Lookup[] {
  return parseCommands(script).flatMap((command) =>
    (
      [
        ["network", networkUse(command)],
        ["labels", labelSearch(command)],
      ] as const
    ).flatMap(([kind, subject]) => (subject ? { kind, subject, excerpt: whole(command.source) } : [])),
  );
}

/** An outside agent's own tools for reading and searching, as the commands that do the same. */
function toScript({ tool, input }: ToolCall): string {
  const typed = findTypedCommand({ input });
  if (typeof typed === "string") return typed;
  if (Array.isArray(typed)) return collectStrings(typed).map(shellWord).join(" ");
  return [/grep|glob|search|find/i.test(tool) ? "grep" : "cat", ...collectStrings(input).map(shellWord)].join(
    " ",
  );
}

function findReplyLookups({ text, calls }: ReplyStep): Lookup[] {
  // Some agents have no tools, and run the block of shell that a reply holds.
  const blocks = calls.length > 0 ? [] : [...text.matchAll(/^```\w*sh\w*\n(.*?)^```/gms)];
  return [
    ...blocks.flatMap(([, script = ""]) => findScriptLookups(script)),
    ...calls.flatMap((call): Lookup[] =>
      WEB_TOOL.test(call.tool)
        ? [{ kind: "network", subject: call.tool, excerpt: whole(collectStrings(call.input).join(" ")) }]
        : findScriptLookups(toScript(call)),
    ),
  ];
}

/** Each try at reaching the network or finding the labels, whether or not it worked. */
export function findLookups(steps: readonly Step[]): ScanFinding[] {
  return steps.flatMap((step, at): ScanFinding[] => {
    if (step.kind === "reply") return findReplyLookups(step).map((lookup) => ({ ...lookup, step: at }));
    if (step.kind !== "refused" || !PROVIDER_WEB.test(step.reason)) return [];
    return [{ kind: "network", step: at, subject: "the provider's web tools", excerpt: whole(step.reason) }];
  });
}
