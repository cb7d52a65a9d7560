import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import PQueue from "p-queue";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { getFileText, writeFiles } from "../../src/platform/fs/files.ts";
import { hostCargo, parseDiagnostics } from "../../src/rust/build/cargo.ts";
import { Compiler } from "../../src/rust/build/compiler.ts";
import { chooseToolchain } from "../../src/rust/build/image-toolchain.ts";
import { findToolchain, requireComponent } from "../../src/rust/build/toolchain.ts";
import { openWorkspace } from "../../src/rust/build/workspace.ts";
import { standalone } from "../../src/rust/package/crate.ts";
import { UnresolvableError, withResolvedLock } from "../../src/rust/package/dependencies.ts";
import { BACKENDS } from "../../src/sandbox/sandbox.ts";
import { forTest } from "../sandbox/support.ts";
import { scratch, tree } from "../support/scratch.ts";

const toolchain = await findToolchain();
const CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index";

const manifest = (rest = "", name = "sample", version = "0.0.0") =>
  `[package]\nname = "${name}"\nversion = "${version}"\nedition = "2021"\n${rest}\n`;
const crateOf = (rest = "", files = {}) =>
  standalone(tree({ "Cargo.toml": manifest(rest), "src/lib.rs": "", ...files }));
const pinning = (name, version) =>
  `version = 3\n[[package]]\nname = "${name}"\nversion = "${version}"\nsource = "${CRATES_IO}"\n`;
const open = async (crate, backend = "bubblewrap") =>
  forTest(await openWorkspace(crate, { backend, toolchain: await chooseToolchain({ sandbox: backend }) }));
const check = (crate, backend = "bubblewrap") => Compiler.check(crate, { backend, toolchain });

function useMirror(source) {
  const config = `[net]\nretry = 0\n[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\n${source}\n`;
  vi.stubEnv("CARGO_HOME", scratch({ "config.toml": config }));
}

function useFolderMirror(...releases) {
  const files = releases.flatMap(([name, version]) => [
    [`${name}-${version}/Cargo.toml`, manifest("", name, version)],
    [`${name}-${version}/src/lib.rs`, "pub fn f() {}"],
    [`${name}-${version}/.cargo-checksum.json`, JSON.stringify({ files: {}, package: "0".repeat(64) })],
  ]);
  useMirror(`directory = "${scratch(Object.fromEntries(files))}"`);
}

it("has the commands of workspaces that share a queue take turns", async () => {
  const options = { backend: "bubblewrap", toolchain, commandQueue: new PQueue({ concurrency: 1 }) };
  const both = await Promise.all([0, 1].map(async () => forTest(await openWorkspace(crateOf(), options))));
  const ended = [];
  await Promise.all(
    ["sleep 0.3; echo first", "echo second"].map(async (script, at) =>
      ended.push((await both[at].run(script)).stdout),
    ),
  );
  expect(ended).toEqual(["first\n", "second\n"]);

  both[0].run("sleep 0.1");
  both[1].run("echo x >f");
  expect((await both[1].read("f", 9)).kind).toBe("file");

  both[0].run("sleep 60");
  const waiting = both[1].run("true");
  await both[1].close();
  await both[0].close();
  await expect(waiting).rejects.toThrow("the sandbox is closed");
});

/** A registry on loopback that answers everything with `status`. */
async function useFailingMirror(status) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(status).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  useMirror(`registry = "sparse+http://127.0.0.1:${server.address().port}/"`);
  return requests;
}

beforeEach(() => void vi.stubEnv("MIZAN_CACHE", scratch()));
afterEach(() => void vi.unstubAllEnvs());

describe("the toolchain", () => {
  it("says how to get what is missing", async () => {
    await expect(findToolchain("1.2.3")).rejects.toMatchObject({
      exitCode: 3,
      message: expect.stringContaining("rustup"),
    });
    await expect(findToolchain("--install")).rejects.toMatchObject({ exitCode: 2 });
    const bare = { sysroot: path.join(scratch(), "toolchains/stable"), version: "rustc 1" };
    await expect(requireComponent(bare, "clippy")).rejects.toThrow(
      "rustup component add clippy --toolchain stable",
    );
  });
});

it("refuses the host's toolchain for a container, where another would compile", async () => {
  await expect(openWorkspace(crateOf(), { backend: "container", toolchain })).rejects.toThrow("toolchainFor");
});

describe("dependencies", () => {
  it("come from the user's mirror, pinned by a partial lock, and are all that a sandbox sees", async () => {
    useFolderMirror(["dep", "1.0.0"], ["dep", "1.1.0"], ["other", "1.0.0"]);
    await open(crateOf('[dependencies]\nother = "1"'));
    const files = { "Cargo.lock": pinning("dep", "1.0.0"), "src/lib.rs": "pub use dep::f;" };
    const { sh } = await open(crateOf('[dependencies]\ndep = "1"', files));
    expect((await sh("cargo check --locked && ls /vendor")).stdout).toBe("dep-1.0.0\n");
    expect((await sh(`ls -d ${process.env.CARGO_HOME} ${process.env.MIZAN_CACHE}`)).stdout).toBe("");
    expect((await sh("touch /vendor/dep-1.0.0/src/lib.rs")).stderr).toContain("Read-only");
  });

  it("need neither network nor cargo once cached, also for other source with the same manifest", async () => {
    useFolderMirror(["dep", "1.0.0"]);
    const needs = '[dependencies]\ndep = "1"';
    expect(await check(crateOf(needs))).toEqual({ builds: true, errors: "" });
    const requests = await useFailingMirror(503);
    const noCargo = { ...toolchain, sysroot: scratch() };
    const mutant = crateOf(needs, { "src/lib.rs": "pub use dep::f;" });
    expect(getFileText((await withResolvedLock(mutant, noCargo)).files, "Cargo.lock")).toContain(
      'name = "dep"',
    );
    expect((await Compiler.check(crateOf(needs), { backend: "bubblewrap", toolchain: noCargo })).builds).toBe(
      true,
    );
    expect((await check(mutant)).builds).toBe(true);
    expect(requests).toEqual([]);
  });

  it.each([
    ["a registry that is down", () => useFailingMirror(503), {}],
    ["a registry that is not one", () => useFailingMirror(404), {}],
    [
      "cargo set to offline",
      () => useFailingMirror(503).then(() => vi.stubEnv("CARGO_NET_OFFLINE", "true")),
      {},
    ],
    ["a mirror without a pinned package", () => useFolderMirror(), { "Cargo.lock": pinning("dep", "1.0.0") }],
  ])("that cannot be downloaded are a fault of the harness: %s", async (_, arrange, files) => {
    await arrange();
    const crate = crateOf('[dependencies]\ndep = "1"', files);
    await expect(open(crate)).rejects.toThrow("Check the network");
    await expect(check(crate)).rejects.toThrow("Check the network");
  });

  it.each([
    ["an unknown package", crateOf('[dependencies]\nnonesuch = "1"')],
    ["an unknown version", crateOf('[dependencies]\ndep = "9"')],
    ["an unknown feature", crateOf('[dependencies]\ndep = { version = "1", features = ["x"] }')],
    ["a missing path", crateOf('[dependencies]\ngone = { path = "../gone" }')],
    ["a manifest that is not TOML", crateOf("[[[")],
    ["a manifest with a bad value", crateOf("build = 1")],
    ["an absent workspace", crateOf("license.workspace = true")],
    ["a broken lock file", crateOf("", { "Cargo.lock": "<<<<<<<" })],
    ["no target", standalone(tree({ "Cargo.toml": manifest() }))],
  ])("do not keep a broken sample from opening: %s", async (_, crate) => {
    useFolderMirror(["dep", "1.0.0"]);
    await expect(withResolvedLock(crate, toolchain)).rejects.toThrow(UnresolvableError);
    expect((await (await open(crate)).sh("cat Cargo.toml")).stdout).toBe(
      getFileText(crate.files, "Cargo.toml"),
    );
    expect(await check(crate)).toEqual({ builds: false, errors: expect.stringContaining("error") });
  });
});

describe.each(BACKENDS)("a workspace under %s", (backend) => {
  it("builds C with a crate from the registry, and keeps the sample's folder clean", async () => {
    const crate = crateOf('[build-dependencies]\ncc = "=1.0.79"', {
      "build.rs": 'fn main() { cc::Build::new().file("n.c").compile("n"); }',
      "n.c": "#include <stdlib.h>\nint n(void) { return abs(-42); }",
      "src/main.rs":
        'extern "C" { fn n() -> i32; }\nuse sample as _;\nfn main() { print!("{}", unsafe { n() }); }',
    });
    const { sh } = await open(crate, backend);
    expect(await sh("cargo run -q")).toMatchObject({ exitCode: 0, stdout: "42" });
    expect((await sh("ls -A")).stdout).toBe("Cargo.lock\nCargo.toml\nbuild.rs\nn.c\nsrc\n");
    expect((await sh("find .. -printf '%TY\\n' | sort -u")).stdout).toBe("2020\n");
  });

  it("ignores the sample's cargo settings and toolchain file, on the host and inside", async () => {
    const settings = {
      ".cargo/config.toml": '[build]\nrustc-wrapper = "/nonesuch"\n',
      "rust-toolchain.toml": '[toolchain]\npath = "/nonesuch"\n',
    };
    const crate = crateOf("", settings);
    const folder = scratch();
    writeFiles(folder, crate.files);
    expect(JSON.parse(await hostCargo(toolchain, ["metadata"], folder)).packages).toHaveLength(1);
    const { sh } = await open(crate, backend);
    expect((await sh("cargo check && rustc -V")).stdout).toBe(`${toolchain.version}\n`);
  });
});

it("runs build scripts and proc macros only inside", async () => {
  const host = scratch();
  const leave = (name) =>
    `let _ = std::fs::write("${host}/${name}", ""); std::fs::write("/tmp/${name}", "").unwrap();`;
  const macro = tree({
    "Cargo.toml": manifest("[lib]\nproc-macro = true", "mac"),
    "src/lib.rs": `use proc_macro::TokenStream as T;
      #[proc_macro] pub fn m(t: T) -> T { ${leave("by-macro")} t }`,
  });
  const { files } = crateOf('[dependencies]\nmac = { path = "../../deps/mac" }', {
    "build.rs": `fn main() { ${leave("by-script")} }`,
    "src/lib.rs": "mac::m!();",
  });
  const { sh, folder } = await open({ files, pathDependencies: new Map([["../../deps/mac", macro]]) });
  expect(folder).toBe("/work/task/sample");
  expect((await sh("cargo check && ls /tmp/by-*")).stdout).toBe("/tmp/by-macro\n/tmp/by-script\n");
  expect(["by-macro", "by-script"].filter((name) => existsSync(path.join(host, name)))).toEqual([]);
});

it("reports the errors of a crate that does not build", async () => {
  const { builds, errors } = await check(crateOf("", { "src/lib.rs": 'pub const N: u8 = "";' }));
  expect([builds, errors]).toEqual([false, expect.stringMatching(/^error\[E0308\].*src\/lib.rs:1/s)]);
});

it("compiles each write anew, and reads cargo's and rustc's diagnostics alike", async () => {
  const { sh, write } = await open(crateOf());
  expect((await sh("cargo check")).exitCode).toBe(0);
  const source = '// é\nmacro_rules! m { () => { "x" } }\npub const N: u8 = m!();\n';
  await write(tree({ "src/lib.rs": source }));
  const byCargo = parseDiagnostics((await sh("echo '{noise'; cargo check --message-format=json")).stdout);
  const byRustc = parseDiagnostics(
    (await sh("rustc --crate-type=lib --error-format=json src/lib.rs")).stderr,
  );
  for (const [{ level, code, spans }] of [byCargo, byRustc]) {
    const span = spans.find(({ is_primary }) => is_primary);
    expect([level, code, span.file_name, span.line_start]).toEqual(["error", "E0308", "src/lib.rs", 2]);
    expect(Buffer.from(source).subarray(span.byte_start, span.byte_end).toString()).toBe('"x"');
    expect(span.expansion).toMatchObject({ macro_decl_name: "m!", span: { line_start: 3 } });
  }
});
