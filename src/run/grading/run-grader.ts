import { availableParallelism } from "node:os";
import pMap from "p-map";
import { counted, describeError, FailureError, groupBy, InputError } from "../../platform/index.ts";
import { chooseConcurrency, DEFAULT_SANDBOX_LIMITS } from "../../sandbox/index.ts";
import type { Grader } from "../../tasks/index.ts";
import type { RunOptions } from "../plan/plan.ts";
import { GradeStore } from "../store/grades.ts";
import type { RunStore } from "../store/store.ts";
import { rewardAttempt } from "./reward.ts";

/** Grading keeps a core busy, whereas a run's concurrency is often set for attempts that wait. */
export function chooseGradingConcurrency(atMost = Infinity): number {
  const wanted = Math.min(atMost, availableParallelism());
  return chooseConcurrency({ wanted, sandboxesPerJob: 1, limits: DEFAULT_SANDBOX_LIMITS }).concurrency;
}

/** Grades each stored submission that has no grade. Gives the reason why some are left, if a fault is one. */
export async function gradePending(
  store: RunStore,
  grader: Grader<unknown>,
  { signal, listener, concurrency }: Pick<RunOptions, "signal" | "listener" | "concurrency">,
): Promise<FailureError | undefined> {
  const note = (text: string) => listener?.({ kind: "note", text });
  const grades = new GradeStore(store);
  if (grades.grader !== undefined && grades.grader !== grader.identity)
    note(`The run was graded by ${grades.grader}. It is graded again by ${grader.identity}.`);
  await grades.useGrader(grader.identity);
  const ungraded = store.allPlanned().flatMap((key) => {
    const attempt = store.read(key);
    return !attempt || attempt instanceof InputError || grades.has(attempt) ? [] : attempt;
  });
  const pending = groupBy(ungraded, (attempt) => [grades.fileOf(attempt)]);
  if (pending.size > 0) note(`Grading ${counted(pending.size, "submission")}.`);
  let [done, faults] = [0, 0];
  await pMap(
    pending.values(),
    async (alike) => {
      const [attempt] = alike;
      if (!attempt || signal?.aborted) return;
      const grade = await grader
        .grade(store.split(attempt.split), store.sampleOf(attempt), attempt.answer ?? "")
        .then(
          (evidence) => ({ evidence }),
          (error: unknown) => ({ fault: describeError(error) }),
        );
      if ("fault" in grade && signal?.aborted) return;
      if ("fault" in grade) faults++;
      await grades.write(attempt, grade);
      const reward = await rewardAttempt(store, attempt);
      if (reward !== null) for (const own of alike) listener?.({ kind: "grade", attempt: own, reward });
      if (++done % 10 === 0) note(`Graded ${done} of ${pending.size}.`);
    },
    { concurrency: chooseGradingConcurrency(concurrency) },
  );
  if (faults === 0) return undefined;
  return new FailureError(
    `The judge failed on ${faults} of ${pending.size} submissions. They are kept, and grading them again costs nothing.`,
  );
}
