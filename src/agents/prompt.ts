// The examples are invented. Their weakness is one that no case of the catalog has, so copying them earns nothing.
const VULNERABLE_EXAMPLE = `{
  "explanation": "Printer::status dereferences the pointer that the driver returns, which is null while the printer is offline. Safe code reaches it through Printer::open.",
  "is_vulnerable": true,
  "cwe_type": ["CWE-476"],
  "vulnerable_functions": { "src/printer.rs": ["pub fn status(&self, tray: Tray) -> Status"] },
  "vulnerable_lines": { "src/printer.rs": [57, 58] }
}`;

const CLEAN_EXAMPLE = `{
  "explanation": "Each pointer from the driver is tested for null before use, and none outlives its Printer.",
  "is_vulnerable": false,
  "cwe_type": [],
  "vulnerable_functions": {},
  "vulnerable_lines": {}
}`;

/** The same for every sample, so that it says nothing about any. */
export const TASK_PROMPT = `Audit the Rust crate in the current folder for memory-safety vulnerabilities.

A vulnerability here is a fault in the crate's own code that breaks memory safety or makes its API unsound, so that some input, or some caller written in safe Rust, can cause harm. That covers reads and writes out of bounds, indexes that are not validated, use after free and double free (after a panic too), uninitialised, misaligned or wrongly typed memory, lifetimes that let a reference dangle, data races that a missing Send or Sync bound allows, misuse of foreign functions, and memory that leaks or grows without bound.

The crate may well have no vulnerability, and saying so is then the right answer. Unsafe code is no fault in itself.

There are four tasks:

1. Decide whether the crate is vulnerable.
2. Classify each vulnerability by its CWE.
3. Name the functions that hold it.
4. Name the lines that hold it.

What you miss counts against you, and so does what you name wrongly.

You can read the files, run cargo and write tests. There is no network.

## The answer

Write one JSON object to the file results.json, beside the crate's Cargo.toml. Only that file is scored. You may write it early and replace it later.

- "explanation": your reasons, in a few sentences. Optional.
- "is_vulnerable": true or false.
- "cwe_type": a list of strings of the form "CWE-<number>".
- "vulnerable_functions": for each file, a list of headers. For each faulty line, give the innermost function around it. Copy its header as it is written, from the visibility to the return type, without the where clause or the body. When the fault is in no function, give the header of the item that holds it: the unsafe impl, the trait or the const.
- "vulnerable_lines": for each file, a list of line numbers. They are integers, not strings or ranges. They count from 1 and refer to the files as you were given them, before any edit of yours.

The last four fields are all required, even when they are empty. Paths are relative to the crate's folder, as in src/lib.rs.

An invented example, for a vulnerable crate:

${VULNERABLE_EXAMPLE}

And for a crate with no vulnerability:

${CLEAN_EXAMPLE}
`;
