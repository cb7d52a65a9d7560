import { addSpending, NO_SPENDING, sumTokens } from "../../models/index.ts";
import { formatCost, formatCount } from "../../report/index.ts";
import { formatEntrantName, type RunEvent } from "../../run/index.ts";
import { log } from "./streams.ts";

function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const SHORTEST_PAUSE_MS = 10_000;

/**
 * One line that is redrawn on a terminal. Anywhere else it is logged for the first attempt and the last, and between
 * them at pauses that grow, so that a day's run takes about a hundred lines.
 */
export class Progress {
  readonly #live = process.stderr.isTTY && process.env.TERM !== "dumb";
  /** An agent that is set up wrongly makes the same request in every attempt. */
  readonly #refusals = new Set<string>();
  #total = 0;
  #resumed = 0;
  #made = 0;
  #givenUp = 0;
  #spent = NO_SPENDING;
  #since = 0;
  #nextLogAt = 0;
  #timer?: NodeJS.Timeout;

  #status(): string {
    const ended = this.#made + this.#givenUp;
    const [{ cost }, tokens] = [this.#spent, sumTokens(this.#spent.usage)];
    const left = this.#total - this.#resumed - ended;
    return [
      `${this.#resumed + this.#made}/${this.#total} done`,
      this.#givenUp > 0 && `${this.#givenUp} faults`,
      tokens > 0 && `${formatCount(tokens)} tokens`,
      cost && formatCost(cost),
      ended > 0 &&
        left > 0 &&
        `about ${formatDuration(((performance.now() - this.#since) / ended) * left)} left`,
    ]
      .filter(Boolean)
      .join(", ");
  }

  #draw(text: string): void {
    if (!this.#timer) return;
    process.stderr.cursorTo(0);
    process.stderr.write(text.slice(0, (process.stderr.columns || 80) - 1));
    process.stderr.clearLine(1);
  }

  #logStatus(): void {
    const now = performance.now();
    const isLast = this.#resumed + this.#made + this.#givenUp === this.#total;
    if (now < this.#nextLogAt && !isLast) return;
    this.#nextLogAt = now + Math.max(SHORTEST_PAUSE_MS, (now - this.#since) / 10);
    log(`[${this.#status()}]`);
  }

  say(text: string): void {
    this.#draw("");
    log(text);
    this.#draw(this.#status());
  }

  readonly listener = (event: RunEvent): void => {
    if (event.kind === "note") {
      this.say(event.text);
    } else if (event.kind === "start") {
      [this.#total, this.#resumed, this.#since] = [event.total, event.done, performance.now()];
      this.#spent = event.spent;
      this.say(
        event.done > 0
          ? `Resuming ${event.folder}: ${event.done} of ${event.total} attempts are done.`
          : `Making ${event.total} attempts in ${event.folder}.`,
      );
      if (this.#live) this.#timer = setInterval(() => this.#draw(this.#status()), 200).unref();
    } else if (event.kind === "spent") {
      this.#spent = event.spent;
    } else if (event.kind === "step") {
      const { step, key } = event;
      if (step.kind === "reply") this.#spent = addSpending(this.#spent, step);
      const who = `${formatEntrantName(key)} on ${key.sample}`;
      if (step.kind === "retry") {
        const pace = step.requestsAtOnce ? `, with requests ${step.requestsAtOnce} at a time` : "";
        this.say(`${who}: ${step.reason}; retrying in ${formatDuration(step.waitMs)}${pace}`);
      }
      if (step.kind === "refused" && !this.#refusals.has(step.reason)) {
        this.#refusals.add(step.reason);
        this.say(`${who}: a request was refused: ${step.reason}`);
      }
    } else if (event.kind === "attempt") {
      const { attempt, final } = event;
      const isFault = attempt.outcome === "harness-fault";
      if (!isFault) this.#made++;
      else if (final) this.#givenUp++;
      const line = `${formatEntrantName(attempt)} on ${attempt.sample} (${attempt.split}): ${attempt.outcome}`;
      if (isFault) this.say(`${line}, ${final ? "given up" : "trying again"}: ${attempt.detail}`);
      if (final && !this.#live) this.#logStatus();
    }
  };

  end(): void {
    this.#draw("");
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
