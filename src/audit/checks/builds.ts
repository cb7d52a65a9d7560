import { type Check, eachMessage } from "../check.ts";

export const builds: Check<string[]> = {
  name: "builds",
  summary: "a sample fails `cargo check`",
  compiles: true,
  async read({ build }) {
    const { error } = await build();
    return error ? [error] : [];
  },
  judge: eachMessage,
};
