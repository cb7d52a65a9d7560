const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function anthropic({ content, stop_reason, usage, ...message }) {
  const { output_tokens, output_tokens_details, ...input } = usage;
  const blocks = content.flatMap((block, index) => {
    const [empty, type, field, whole] = {
      text: [{ text: "" }, "text_delta", "text", block.text],
      thinking: [{ thinking: "" }, "thinking_delta", "thinking", block.thinking],
      tool_use: [{ input: {} }, "input_json_delta", "partial_json", JSON.stringify(block.input)],
    }[block.type];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...halves(whole).map((half) => ({
        type: "content_block_delta",
        index,
        delta: { type, [field]: half },
      })),
      { type: "content_block_stop", index },
    ];
  });
  return [
    { type: "message_start", message: { ...message, content: [], usage: { ...input, output_tokens: 1 } } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens, output_tokens_details } },
    { type: "message_stop" },
  ];
}

function responses(response) {
  const items = response.output.flatMap((item, output_index) => {
    const place = { item_id: item.id, output_index, content_index: 0, summary_index: 0 };
    const deltas = (type, text) => halves(text).map((delta) => ({ type, ...place, delta }));
    const empty = { function_call: { arguments: "" }, message: { content: [] }, reasoning: { summary: [] } };
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty[item.type] } },
      ...(item.content ? deltas("response.output_text.delta", item.content[0].text) : []),
      ...(item.summary ? deltas("response.reasoning_summary_text.delta", item.summary[0].text) : []),
      { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
    ];
  });
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    ...items,
    { type: `response.${response.status}`, response },
  ];
}

function google({ candidates: [{ content, finishReason }], usageMetadata }) {
  const chunk = (parts) => ({ content: { role: "model", parts } });
  return [
    ...content.parts.map((part) => ({ candidates: [chunk([part])] })),
    { candidates: [{ ...chunk([{ text: "" }]), finishReason }], usageMetadata },
  ];
}

function chat({ choices: [{ message, finish_reason }], usage, ...rest }, request) {
  const head = { ...rest, object: "chat.completion.chunk" };
  const chunk = (delta, finish = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  const { content, tool_calls, ...opening } = message;
  return [
    chunk(opening),
    ...halves(content ?? "").map((half) => chunk({ content: half })),
    ...tool_calls.map((call, index) => chunk({ tool_calls: [{ index, ...call }] })),
    chunk({}, finish_reason),
    ...(request.stream_options?.include_usage ? [{ ...head, choices: [], usage }] : []),
    "[DONE]",
  ];
}

const STREAMS = { anthropic, openai: responses, google, openrouter: chat, "openai-compatible": chat };

/** The server-sent events that deliver a whole reply of the provider's. */
export function eventsOf(provider, reply, request) {
  return STREAMS[provider](reply, request).map(
    (data) =>
      `${data.type ? `event: ${data.type}\n` : ""}data: ${data === "[DONE]" ? data : JSON.stringify(data)}\n\n`,
  );
}
