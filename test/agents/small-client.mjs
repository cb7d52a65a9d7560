// An outside agent in miniature. It sends each request in requests.json to the address in the
// provider's usual variable, and prints each response as a line of JSON.
import { readFileSync } from "node:fs";
import { request } from "node:http";

const { ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL, OPENAI_BASE_URL } = process.env;
const base = OPENAI_BASE_URL ?? `${ANTHROPIC_BASE_URL ?? GOOGLE_GEMINI_BASE_URL}/v1`;

for (const { route, body, method = "POST", hangsUp } of JSON.parse(readFileSync("requests.json", "utf8"))) {
  const seen = await new Promise((resolve) => {
    const headers = { authorization: "Bearer placeholder", "x-own": "1", "anthropic-beta": "some" };
    const sent = request(`${base}/${route}`, { method, headers }, (response) => {
      let text = "";
      response.on("error", () => {}).on("close", () => resolve({ status: response.statusCode, text }));
      response.on("data", (chunk) => {
        text += chunk;
        if (hangsUp) sent.destroy();
      });
    });
    sent.on("error", () => resolve({ status: 0 })).end(JSON.stringify(body));
  });
  console.log(JSON.stringify(seen));
}
