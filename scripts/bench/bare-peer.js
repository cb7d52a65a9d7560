// The least that a harness in Node can do for the benchmark's workload: the same requests and commands, with no
// sandbox, limit, record or score. Arguments: dataset folder, base URL. It is JavaScript, so that no compiler runs.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";

const [dataset = "", baseUrl = ""] = process.argv.slice(2);
const samples = path.join(dataset, "samples/copies");
const waiting = readdirSync(samples);

/** @type {(command: string, cwd: string) => Promise<string>} */
const runCommand = (command, cwd) =>
  new Promise((resolve) => {
    const env = { PATH: "/usr/bin:/bin", LANG: "C.UTF-8" };
    execFile("bash", ["--norc", "-c", command], { cwd, env }, (_, stdout) => resolve(stdout));
  });

/** @param {string} sample */
async function attempt(sample) {
  const messages = [{ role: "user", content: "Review this crate." }];
  for (;;) {
    const request = { method: "POST", body: JSON.stringify({ messages }) };
    const response = await fetch(`${baseUrl}/chat/completions`, request);
    const { message } = JSON.parse(await response.text()).choices[0];
    if (!message.tool_calls) return;
    const { command } = JSON.parse(message.tool_calls[0].function.arguments);
    messages.push(message, { role: "tool", content: await runCommand(command, path.join(samples, sample)) });
  }
}

async function work() {
  for (let sample = waiting.pop(); sample; sample = waiting.pop()) await attempt(sample);
}

await Promise.all([work(), work()]);
