import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { addSpending, NO_SPENDING, type Spending, type Step, tokensOf } from "../agents/trajectory.ts";
import { FailureError, InputError } from "../platform/errors.ts";
import { seededRandom } from "../platform/random.ts";
import type { Oversight, Tried } from "./attempt.ts";
import type { Budget } from "./budget.ts";
import type { Attempt, AttemptKey, RunStore } from "./store.ts";

export const TRIES = 3;
/** This many attempts given up in a row mean that the cause is not in the samples. */
export const GIVE_UP_AFTER = 5;

export type RunEvent =
  | { readonly kind: "note"; readonly text: string }
  /** `spent` is what earlier invocations did. */
  | {
      readonly kind: "start";
      readonly folder: string;
      readonly total: number;
      readonly done: number;
      readonly spent: Spending;
    }
  | { readonly kind: "step"; readonly key: AttemptKey; readonly step: Step }
  /** The run's total so far. On a queue it stands in for the steps, which only the workers see. */
  | { readonly kind: "spent"; readonly spent: Spending }
  /** `final` is false for a harness fault that is tried again. */
  | { readonly kind: "attempt"; readonly attempt: Attempt; readonly final: boolean };

export type Listener = (event: RunEvent) => void;

/** The attempts still to make, in an order that is random, so that a run cut short is a fair part of the whole. */
export async function pendingAttempts(
  store: RunStore,
  listener: Listener,
): Promise<{ pending: AttemptKey[]; total: number; recorded: Spending }> {
  const { entrants, splits, seed } = store.header.settings;
  const planned = entrants.flatMap((entrant) => splits.flatMap((split) => store.planned(entrant, split)));
  const pending: AttemptKey[] = [];
  let recorded = entrants
    .flatMap((entrant) => splits.flatMap((split) => store.faults(entrant, split)))
    .reduce(addSpending, NO_SPENDING);
  for (const key of seededRandom("order", seed).shuffled(planned)) {
    const attempt = store.read(key);
    if (attempt instanceof InputError) {
      listener({
        kind: "note",
        text: `${attempt.message}\nThat record is set aside, and its attempt is made again.`,
      });
      await store.setAside(key);
    }
    if (!attempt || attempt instanceof InputError) pending.push(key);
    else recorded = addSpending(recorded, attempt);
  }
  return { pending, total: planned.length, recorded };
}

export type Attempter = (
  key: AttemptKey,
  oversight: Oversight,
) => Promise<Tried & { readonly buildError?: string }>;

export interface Schedule {
  readonly concurrency: number;
  readonly budget: Budget;
  readonly signal?: AbortSignal;
  readonly listener: Listener;
}

/**
 * Makes and stores the attempts. Rejects, once all in flight have ended, if a fault stopped the run.
 * A spent budget aborts nothing: a request in flight is paid for, and may yet finish its attempt.
 */
export async function makeAttempts(
  store: RunStore,
  pending: readonly AttemptKey[],
  attempter: Attempter,
  schedule: Schedule,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(schedule.signal ? [schedule.signal] : [])]);
  setMaxListeners(0, signal);
  let givenUpInARow = 0;

  const { budget, listener } = schedule;
  const isHalted = (key: AttemptKey) =>
    signal.aborted || (key.model !== null && budget.refusal !== undefined);
  const oversightOf = (key: AttemptKey): Oversight => ({
    signal,
    async permit() {
      if (budget.refusal) throw budget.refusal;
    },
    onStep(step) {
      if (step.kind === "reply") budget.add(step);
      listener({ kind: "step", key, step });
    },
  });

  const make = async (key: AttemptKey) => {
    for (let tries = 1; !isHalted(key); tries++) {
      const tried = await attempter(key, oversightOf(key));
      const { outcome, usage, cost, detail } = tried.result;
      const isFault = outcome === "harness-fault";
      // An interrupted try is kept only for the tokens that it spent.
      if (isFault && isHalted(key) && tokensOf(usage) === 0 && cost === 0) return;
      const attempt = await store.write(key, tried, tried.buildError);
      if (tried.fatal) throw tried.fatal;
      if (isFault && isHalted(key)) return;
      const final = !isFault || tries === TRIES;
      listener({ kind: "attempt", attempt, final });
      if (!final) continue;
      givenUpInARow = isFault ? givenUpInARow + 1 : 0;
      if (givenUpInARow < GIVE_UP_AFTER) return;
      throw new FailureError(
        `${GIVE_UP_AFTER} attempts in a row ended in a harness fault. The last: ${detail}`,
      );
    }
  };

  const queue = new PQueue({ concurrency: schedule.concurrency });
  for (const key of pending) {
    await queue.onSizeLessThan(1);
    if (signal.aborted) break;
    queue.add(() => make(key).catch((error: unknown) => stop.abort(error)));
  }
  await queue.onIdle();
  stop.signal.throwIfAborted();
}
