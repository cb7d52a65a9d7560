import { PROTOCOLS } from "../../dataset/index.ts";
import type { TaskScoring } from "../scoring.ts";
import type { Judgement } from "./judge.ts";
import { chooseHeadline, listMetrics, type MetricId } from "./metrics.ts";
import { computeReward } from "./reward.ts";
import { type Score, scoreGrades } from "./score.ts";
import { type Summary, summarize } from "./summary.ts";

export const scoring: TaskScoring<Judgement, MetricId, Summary, Score> = {
  protocols: PROTOCOLS,
  needsSource: ["blind"],
  listMetrics,
  chooseHeadline: (protocol, summaries) =>
    chooseHeadline(
      protocol,
      summaries.some(({ figures }) => figures.solved.whole > 0),
    ),
  tallies: [
    {
      id: "lines_per_answer",
      title: "Lines per answer",
      short: "Lines",
      note: "Lines: named per answer.",
      decimals: 1,
      isDetail: true,
      value: ({ linesPerAnswer }) => linesPerAnswer,
    },
  ],
  hit: {
    title: "Bugs found",
    yes: "found",
    no: "not found",
    note: "Found: the answer names a line that this very bug accepts, and at least half of its lines are right. Under paper, it names one of the bug's labelled lines.",
    test: ({ casesFound }) => casesFound !== undefined,
    listCases: ({ casesFound = [] }) => casesFound,
    clears: ({ correct }) => correct,
  },
  summarize,
  reward: computeReward,
  fractionalCounts: ["found"],
  toScore: scoreGrades,
};
