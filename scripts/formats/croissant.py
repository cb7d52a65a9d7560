"""Prints what mlcroissant finds wrong with a Croissant file, and the records that it loads through it."""

import json
import sys

import mlcroissant

dataset = mlcroissant.Dataset(sys.argv[1])
issues = dataset.metadata.ctx.issues
print(
    json.dumps(
        {"errors": sorted(issues.errors), "warnings": sorted(issues.warnings), "records": list(dataset.records("samples"))},
        default=lambda value: value.decode() if isinstance(value, bytes) else value.tolist(),
    )
)
