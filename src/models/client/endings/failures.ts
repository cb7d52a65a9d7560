import { z } from "zod";
import { lenientText } from "../json.ts";
import { type FailureKind, findErrorRow } from "./error-table.ts";
import { type HeaderReader, type ProviderError, readError, readWordedWaitMs } from "./provider-error.ts";

export type { FailureKind };

export class RequestFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterMs?: number,
    /** As the provider sent it, less the key. */
    readonly response?: ErrorResponse,
  ) {
    super(message);
  }
}

/** Only these count against the model. */
export const isModelsOwn = ({ kind }: RequestFailure) =>
  kind === "context-overflow" || kind === "refusal" || kind === "garbled";

export interface ErrorResponse {
  readonly status: number;
  readonly headers: HeaderReader;
  readonly body: string;
}

/** A provider that asks for a longer wait is not throttling: something is used up. */
const LONGEST_WAIT_MS = 10 * 60_000;

/** A provider's words, fit for one line of a record. */
export const excerpt = (text: string) => text.slice(0, 4000).replace(/\s+/g, " ").trim().slice(0, 600);

function sortError(error: ProviderError, response: ErrorResponse): RequestFailure {
  const row = findErrorRow(error);
  const kind = row?.kind ?? "rejected";
  const { status, codes, messages, grounds } = error;
  const category = kind === "refusal" ? codes.filter((code) => row?.codes?.includes(code)) : [];
  const notes = excerpt([...category, ...grounds].join("; "));
  const message = [
    status === undefined ? "an error in the reply:" : `HTTP ${status}`,
    excerpt(messages.join(" ") || response.body),
    notes && `(${notes})`,
  ]
    .filter(Boolean)
    .join(" ");
  const waitMs = error.waitMs ?? (kind === "throttled" ? readWordedWaitMs(error) : undefined);
  if ((kind === "throttled" || kind === "transient") && waitMs !== undefined && waitMs > LONGEST_WAIT_MS) {
    return new RequestFailure(
      "quota",
      `${message} (it asks for a wait of ${Math.round(waitMs / 60_000)} min)`,
    );
  }
  return new RequestFailure(kind, message, waitMs, response);
}

/** Sorts a response whose status is not a success. `json` is the body, if it is JSON. */
export function sortResponse(response: ErrorResponse, json: unknown): RequestFailure {
  return sortError(readError(json ?? response.body, response.headers, response.status), response);
}

const failed = z.object({
  error: z.union([
    z.string().min(1),
    z.looseObject({}).refine((error) => Object.values(error).some(Boolean)),
  ]),
  error_type: lenientText,
});

/** The SDK would take such a reply of the Responses API for a whole one, since it gives no reason. */
const unfinished = z
  .object({
    status: z.enum(["failed", "cancelled", "incomplete"]),
    incomplete_details: z.object({ reason: z.null().optional() }).nullish(),
  })
  .transform(({ status }) => ({ error: { message: `the reply has the status ${status}, with no reason` } }));

/** The places where a body under status 200, or an event of a stream, holds an error. */
const embeddedError = z.compile(
  z.union([
    failed,
    z.object({ choices: z.tuple([failed], z.unknown()) }).transform(({ choices }) => choices[0]),
    z.object({ response: z.union([failed, unfinished]) }).transform(({ response }) => response),
    z.looseObject({ type: z.literal("error") }).transform((error) => ({ error })),
    z.looseObject({ object: z.literal("error") }).transform((error) => ({ error })),
    unfinished,
  ]),
);

/**
 * The failure that a body under status 200, or one event of a stream, reports, if it reports one.
 * `json` is that body or event, with the key masked. Only the error in it is read, never the model's text.
 */
export function findFailure(
  { headers }: Pick<ErrorResponse, "headers">,
  json: unknown,
): RequestFailure | undefined {
  // Every event of a stream comes here, and a parse that fails is slow, since it explains itself.
  if (!z.validate(embeddedError, json)) return undefined;
  const embedded = embeddedError.parse(json);
  const error = readError(embedded, headers);
  // An outside agent gets this status, and must take only an error that is retried for a passing one.
  const kind = findErrorRow(error)?.kind;
  const status = error.status ?? (kind === "transient" || kind === "throttled" ? 500 : 400);
  return sortError(error, { status, headers, body: JSON.stringify(embedded) });
}
