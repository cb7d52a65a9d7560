// The fields of a row of results, for CSV and Parquet.

type PlainField = string | number | boolean | null | undefined;

/** A field whose value may not tell its column's type: a rate can be whole, and anything can be unknown. */
interface TypedField {
  readonly type: "real" | "integer" | "boolean";
  readonly value: number | boolean | null | undefined;
}

export type Field = PlainField | TypedField;
export type Fields = Readonly<Record<string, Field>>;

const isTyped = (field: Field): field is TypedField => typeof field === "object" && field !== null;

export const asReal = (value: number | null | undefined): Field => ({ type: "real", value });
export const asInteger = (value: number | null | undefined): Field => ({ type: "integer", value });
export const asBoolean = (value: boolean | null | undefined): Field => ({ type: "boolean", value });

export const readField = (field: Field): PlainField => (isTyped(field) ? field.value : field);

export function findFieldType(field: Field): TypedField["type"] | "text" | undefined {
  if (isTyped(field)) return field.type;
  if (typeof field === "number") return Number.isSafeInteger(field) ? "integer" : "real";
  if (typeof field === "boolean") return "boolean";
  return typeof field === "string" ? "text" : undefined;
}

/** In the order in which they first appear. */
export function listColumns(records: readonly Fields[]): string[] {
  const columns = new Set<string>();
  for (const record of records) for (const name in record) columns.add(name);
  return [...columns];
}
