import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A model on loopback, in OpenAI's chat format, that runs `commands` one a turn and then ends. */
export async function scriptedModel(commands: readonly string[]) {
  let requests = 0;
  const server = createServer(async (request, response) => {
    const turn = (await text(request)).match(/"role": ?"assistant"/g)?.length ?? 0;
    if (request.method === "POST") requests++;
    const command = commands[turn];
    const call = {
      id: `call-${turn}`,
      type: "function",
      function: { name: "bash", arguments: JSON.stringify({ command }) },
    };
    const message = {
      role: "assistant",
      content: command ? "Looking." : "Done.",
      ...(command && { tool_calls: [call] }),
    };
    const choices = [{ index: 0, message, finish_reason: command ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({
        id: "reply",
        object: "chat.completion",
        created: 1,
        model: "scripted",
        choices,
        usage,
      }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: () => requests,
    close: () => server.close().closeAllConnections(),
  };
}
