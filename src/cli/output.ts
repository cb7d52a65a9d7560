/** Text from samples, models and files must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress and warnings, on stderr. */
export function log(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
