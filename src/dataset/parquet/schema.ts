import type { ParquetWriter } from "hyparquet-writer";

type SchemaElement = ParquetWriter["schema"][number];

type Field = (name: string) => SchemaElement[];

const optional = { repetition_type: "OPTIONAL" } as const;
const utf8 = { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } } as const;

const text: Field = (name) => [{ name, ...optional, ...utf8 }];
const bytes: Field = (name) => [{ name, ...optional, type: "BYTE_ARRAY" }];
const integer: Field = (name) => [{ name, ...optional, type: "INT64" }];
const boolean: Field = (name) => [{ name, ...optional, type: "BOOLEAN" }];

function struct(fields: Record<string, Field>): Field {
  const entries = Object.entries(fields);
  return (name) => [
    { name, ...optional, num_children: entries.length },
    ...entries.flatMap(([key, field]) => field(key)),
  ];
}

function list(element: Field): Field {
  return (name) => [
    { name, ...optional, num_children: 1, converted_type: "LIST", logical_type: { type: "LIST" } },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...element("element"),
  ];
}

function map(value: Field): Field {
  return (name) => [
    { name, ...optional, num_children: 1, converted_type: "MAP", logical_type: { type: "MAP" } },
    { name: "key_value", repetition_type: "REPEATED", num_children: 2 },
    { name: "key", repetition_type: "REQUIRED", ...utf8 },
    ...value("value"),
  ];
}

/** The reference's columns, with the types and in the order that pyarrow gives them there. */
export const REFERENCE_COLUMNS = {
  sample_id: text,
  vuln_id: text,
  crate_name: text,
  granularity: text,
  year: integer,
  is_vulnerable: boolean,
  cwe_type: list(text),
  vulnerable_functions: map(list(text)),
  vulnerable_lines: map(list(integer)),
  files: list(struct({ path: text, content: text })),
};

export const COLUMNS = {
  ...REFERENCE_COLUMNS,
  /** As JSON, the fields of the sample in `mizan.json` that no other column holds. */
  mizan_sample: text,
  /** What `files` leaves out. Paths are relative to the crate, so a path dependency's may climb. */
  mizan_files: list(struct({ path: text, content: bytes })),
};

export type Column = keyof typeof COLUMNS;

export const SCHEMA: SchemaElement[] = [
  { name: "schema", repetition_type: "REQUIRED", num_children: Object.keys(COLUMNS).length },
  ...Object.entries(COLUMNS).flatMap(([name, field]) => field(name)),
];
