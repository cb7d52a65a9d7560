"""The benchmark's workload in inspect-ai, with no sandbox. Arguments: dataset folder, base URL, log folder."""

import json
import pathlib
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash

folder, base_url, logs = pathlib.Path(sys.argv[1]), sys.argv[2], sys.argv[3]
samples = []
for case in json.loads((folder / "mizan.json").read_text())["vulnerabilities"]:
    for listed in case["code_samples"]:
        home = folder / "samples" / listed["path_to_crate"]
        files = {str(file.relative_to(home)): str(file) for file in home.rglob("*") if file.is_file()}
        samples.append(Sample(id=home.name, input="Review this crate.", files=files))

task = Task(dataset=samples, solver=[use_tools(bash(timeout=300)), generate()], sandbox="local", message_limit=100)
[log] = eval(task, model="openai-api/local/scripted", model_base_url=base_url, log_dir=logs, display="none")
sys.exit(0 if log.status == "success" else f"inspect ended with {log.error}")
