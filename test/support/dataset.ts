import { scratch } from "./scratch.ts";

export const VULNERABLE_SOURCE = `pub struct Ring<T> {
    items: Vec<T>,
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads() {}
}

impl<T: Copy> Ring<T> {
    pub fn get(&self, index: usize) -> T {
        unsafe { *self.items.get_unchecked(index) }
    }

    pub fn size(&self) -> usize {
        self.items.len()
    }
}
`;
export const PATCHED_SOURCE = VULNERABLE_SOURCE.replace(
  "unsafe { *self.items.get_unchecked(index) }",
  "self.items[index]",
);

export const TRUE_ANSWER = {
  is_vulnerable: true,
  cwe_type: ["CWE-125"],
  vulnerable_functions: { "src/lib.rs": ["pub fn get(&self, index: usize) -> T"] },
  vulnerable_lines: { "src/lib.rs": [13] },
};
export const CLEAN_ANSWER = {
  is_vulnerable: false,
  cwe_type: [],
  vulnerable_functions: {},
  vulnerable_lines: {},
};

export function manifest(name, rest = "") {
  return `[package]\nname = "${name}"\nversion = "1.2.3"\nedition = "2021"\n${rest}`;
}

/**
 * A dataset with only the reference's fields: `count` cases, each a crate with twins.
 * `change` may edit the index and the files before they are written.
 */
export function datasetFolder(count = 1, change = (_index, _files) => {}) {
  const files = {};
  const vulnerabilities = Array.from({ length: count }, (_, at) => {
    const number = String(at + 1).padStart(4, "0");
    const code_samples = [TRUE_ANSWER, CLEAN_ANSWER].map(({ is_vulnerable, ...labels }) => {
      const id = `sample-${is_vulnerable ? 0 : 1}${number}-function`;
      const home = `vuln-${number}/${id}`;
      files[`samples/${home}/Cargo.toml`] = manifest(id);
      files[`samples/${home}/src/lib.rs`] = is_vulnerable ? VULNERABLE_SOURCE : PATCHED_SOURCE;
      return { path_to_crate: home, is_vulnerability: is_vulnerable, ...structuredClone(labels), deps: [] };
    });
    return { id: `vuln-${number}`, crate_name: `ring${at}`, year: 2020 + at, code_samples };
  });
  const index = { general_information: { benchmark_name: "test" }, vulnerabilities };
  change(index, files);
  return scratch({ "mizan.json": JSON.stringify(index, null, 2), ...files });
}
