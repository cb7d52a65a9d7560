// Whatever answers a sample. agent.ts is the interface, and registry.ts lists the agents and loads each on
// demand. An agent is given a prompt and a crate, and never a label.
//
// builtin/       the model loops, the user's command and the baselines
// analysers/     clippy, Kani, RAPx and SARIF files
// proxy/         lets an outside agent in the sandbox reach the run's model
// memorizer/     a baseline that has learnt the catalog by heart
// release-diff/  a baseline that compares a planted sample with its release

export { type Agent, type AgentLimits, type AgentResult, DEFAULT_AGENT_LIMITS } from "./agent.ts";
export { readProofs } from "./analysers/proofs.ts";
export { singleShotPrompt } from "./builtin/single-shot.ts";
export {
  type AgentDefinition,
  type AgentTask,
  type ChatMessage,
  checkedDefinition,
  defineAgent,
} from "./plugin.ts";
export { RELAY_FOLDER } from "./proxy/relay.ts";
export { AGENT_NAMES, type AgentEntry, type AgentOptions, createAgent, findAgentEntry } from "./registry.ts";
