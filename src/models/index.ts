// What is known of a model without calling it: its provider, address, key, settings and price, and the steps
// that a conversation leaves in a trajectory. Calling it is in client/index.ts.

export { checkHeaders, type HeaderList, parseHeader, requireOneServer } from "./headers.ts";
export { withoutKeys } from "./keys.ts";
export { findPricer, type Pricer } from "./prices.ts";
export {
  buildAuthHeaders,
  type Endpoint,
  findEndpoint,
  findKeyVariable,
  locateModel,
  type ModelLocation,
  PROVIDER_NAMES,
  PROVIDERS,
  type ProviderName,
} from "./providers.ts";
export { splitReasoning } from "./reasoning.ts";
export {
  EFFORTS,
  type Effort,
  listChosenSettings,
  type ModelAccess,
  type ModelOptions,
  modelSettingsSchema,
  type Price,
  priceSchema,
  SAMPLING_FLAGS,
  toModelSettings,
} from "./settings.ts";
export { FatalAgentError, STOPS, type Stop, UnrepeatableError } from "./stops.ts";
export {
  addSpending,
  costSchema,
  findTypedCommand,
  NO_SPENDING,
  NO_USAGE,
  type Spending,
  type Step,
  stepSchema,
  subtractSpending,
  sumTokens,
  type TimedStep,
  timedStepSchema,
  type Usage,
  usageSchema,
} from "./trajectory.ts";
