"""The other side of `npm run check:formats`: pyarrow and Inspect. Each verb prints one JSON document."""

import json
import sys


def parquet(file, folder):
    """Says what pyarrow finds in our file, and saves it again with each codec."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.read_table(file)
    table.validate(full=True)
    text = pa.string()
    expected = {
        **dict.fromkeys(["sample_id", "vuln_id", "crate_name", "granularity"], text),
        "year": pa.int64(),
        "is_vulnerable": pa.bool_(),
        "cwe_type": pa.list_(text),
        "vulnerable_functions": pa.map_(text, pa.list_(text)),
        "vulnerable_lines": pa.map_(text, pa.list_(pa.int64())),
        "files": pa.list_(pa.struct({"path": text, "content": text})),
    }
    assert table.column_names[: len(expected)] == list(expected)
    for name, kind in expected.items():
        assert table.schema.field(name).type == kind, name
    copies = {codec: f"{folder}/{codec}.parquet" for codec in ["none", "snappy", "zstd", "gzip", "brotli"]}
    for codec, copy in copies.items():
        pq.write_table(table, copy, compression=codec, row_group_size=3)
    plain = f"{folder}/plain.parquet"
    pq.write_table(table.select(list(expected)).replace_schema_metadata(), plain)
    return {
        "tag": table.schema.metadata[b"tag"].decode(),
        "rows": table.select(list(expected)).to_pylist(maps_as_pydicts="strict"),
        "copies": list(copies.values()),
        "plain": plain,
    }


def read_log(file, copy):
    """Says what Inspect finds in our log, and has Inspect write it again."""
    from inspect_ai.log import read_eval_log, read_eval_log_sample_summaries, write_eval_log

    log = read_eval_log(file, resolve_attachments=True)
    totals = {}
    for sample in log.samples:
        for scorer, score in sample.scores.items():
            for key in ["binary_accuracy", "function_tp", "line_tp", "line_fp", "line_fn"]:
                totals.setdefault(scorer, {}).setdefault(key, 0)
                totals[scorer][key] += score.metadata[key]
    first = log.samples[0]
    write_eval_log(log, copy)
    return {
        "status": log.status,
        "tag": log.eval.metadata["tag"],
        "summaries": len(read_eval_log_sample_summaries(file)),
        "totals": totals,
        "roles": [message.role for message in first.messages],
        "history": [len(event.input) for event in first.events if event.event == "model"],
    }


def write_log(file, folder):
    """Runs Inspect with a mock model that gives the true answer, except that its provider fails on the first row."""
    import pyarrow.parquet as pq
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.scorer import Score, accuracy, scorer

    rows = {row["sample_id"]: row for row in pq.read_table(file).to_pylist(maps_as_pydicts="strict")}

    def reply(messages, *_):
        row = rows[messages[0].text]
        if row is next(iter(rows.values())):
            raise RuntimeError("the provider is down")
        fields = ["is_vulnerable", "cwe_type", "vulnerable_functions", "vulnerable_lines"]
        output = ModelOutput.from_content("mock", json.dumps({name: row[name] for name in fields}))
        # Without this, Inspect downloads a tokenizer to count with.
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
        return output

    @scorer(metrics=[accuracy()])
    def rustmizan_scorer():
        async def score(state, _):
            # A wrong metric, which an import must not take.
            return Score(value="I", answer="valid", metadata={"artifacts": {"results.json": state.output.completion}})

        return score

    samples = [
        Sample(id=name, input=name, metadata={key: value for key, value in row.items() if key != "files"})
        for name, row in rows.items()
    ]
    model = get_model("mockllm/model", custom_outputs=reply)
    task = Task(dataset=samples, scorer=rustmizan_scorer())
    [log] = eval(task, model=model, log_dir=folder, fail_on_error=False, display="none")
    return {"file": log.location}


if __name__ == "__main__":
    verb, *arguments = sys.argv[1:]
    print(json.dumps({"parquet": parquet, "read-log": read_log, "write-log": write_log}[verb](*arguments)))
