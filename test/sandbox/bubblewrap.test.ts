import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { findProgram } from "../../src/platform/system-packages.ts";
import { scratch } from "../support/scratch.ts";
import { ONLY_INSIDE, open, sleeper } from "./support.ts";

/** Holds this much memory, in a process of its own. */
const holdMb = (mb) => `dd if=/dev/zero bs=${mb}M count=1 2>/dev/null | sleep 20`;

async function openWithAnswer(plan) {
  const sandbox = await open("bubblewrap", plan);
  await sandbox.sh("echo {} > results.json");
  const expectIntact = async () => {
    expect(await sandbox.sh("echo alive")).toEqual({
      exitCode: 0,
      stdout: "alive\n",
      stderr: "",
      truncated: false,
    });
    expect((await sandbox.read("results.json", 100)).content?.toString()).toBe("{}\n");
  };
  return { ...sandbox, expectIntact };
}

describe("the walls", () => {
  it("keep out the host's network", async () => {
    const server = createServer((socket) => socket.end("reached\n")).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const script = `cat < /dev/tcp/127.0.0.1/${server.address().port}`;
    expect((await (await open("none")).sh(script)).stdout).toBe("reached\n");
    expect(await (await open("bubblewrap")).sh(script)).toMatchObject({ exitCode: 1, stdout: "" });
  });

  it("keep out the host's files and processes, and other sandboxes", async () => {
    const host = scratch({ "mizan.json": "labels" });
    const [one, other] = [await open("bubblewrap"), await open("bubblewrap")];
    await other.sh("touch theirs /tmp/theirs /dev/shm/theirs");
    expect((await one.sh(`ls -d ${host} theirs /tmp/theirs /dev/shm/theirs`)).stdout).toBe("");
    expect((await one.sh("echo /proc/[0-9]*")).stdout).toMatch(/^\/proc\/1 \/proc\/\d+\n$/);
  });

  it("show a mount read-only, without the private folders inside it", async () => {
    const source = scratch({ tool: "tool\n", "labels/inner/a": "a", "cache/b": "b" });
    vi.stubEnv("MIZAN_CACHE", path.join(source, "cache"));
    const hidden = [path.join(source, "labels"), path.join(source, "labels/inner")];
    const { sh } = await open("bubblewrap", { mounts: [{ source, target: "/opt/x" }], hidden });
    vi.unstubAllEnvs();
    expect((await sh("find /opt/x -type f")).stdout).toBe("/opt/x/tool\n");
    await sh("echo changed > /opt/x/tool; touch /opt/x/new");
    expect(readFileSync(path.join(source, "tool"), "utf8")).toBe("tool\n");
    expect(existsSync(path.join(source, "new"))).toBe(false);
  });

  it("leave only three places writable, even for root", async () => {
    const { sh } = await open("bubblewrap");
    const mounts = (await sh("cat /proc/mounts")).stdout.split("\n").map((line) => line.split(" "));
    const writable = mounts.filter(([, , , flags]) => flags?.startsWith("rw")).map(([, target]) => target);
    // For an ordinary user the devices are someone else's, so their mounts need not be read-only.
    const isHarmless = (target) =>
      target === "/dev/pts" || (process.getuid() !== 0 && /^\/dev\/(?!shm)/.test(target));
    expect(writable.filter((target) => !isHarmless(target)).sort()).toEqual(["/dev/shm", "/tmp", "/work"]);
    expect((await sh("echo > /dev/null && head -c 3 /dev/urandom | wc -c")).stdout).toBe("3\n");
  });
});

describe("the limits", () => {
  it("leave nothing running after a timeout, however it detached", async () => {
    const { sh } = await open("bubblewrap");
    const { sleep, running } = sleeper();
    const result = sh(`setsid ${sleep} & nohup ${sleep} & ( (setsid -f ${sleep}) & ); ${sleep}`, {
      timeoutMs: 2000,
    });
    await expect.poll(running, { timeout: 2000 }).toBe(4);
    expect((await result).stoppedBy).toBe("time");
    expect(running()).toBe(0);
  });

  it("count the memory of all processes together", async () => {
    const { sh, expectIntact } = await openWithAnswer({ limits: { memoryMb: 100 } });
    expect((await sh(holdMb(40), { timeoutMs: 500 })).stoppedBy).toBe("time");
    expect((await sh(`for i in 1 2 3 4; do ${holdMb(40)} & done; wait`)).stoppedBy).toBe("memory");
    await expectIntact();
  });

  it("count shared memory once", async () => {
    const { sh } = await open("bubblewrap", { limits: { memoryMb: 100 } });
    const script = "printf -v big %10000000s; for i in {1..15}; do (sleep 0.5; :) & done; wait";
    expect(await sh(script)).toEqual({ exitCode: 0, stdout: "", stderr: "", truncated: false });
  });

  it("stop too many processes", async () => {
    const { sh, expectIntact } = await openWithAnswer({ limits: { processes: 20 } });
    const { sleep, running } = sleeper();
    expect((await sh("for i in {1..15}; do sleep 0.2 & done; wait")).exitCode).toBe(0);
    expect((await sh(`for i in {1..60}; do ${sleep} & done; wait`)).stoppedBy).toBe("processes");
    expect(running()).toBe(0);
    await expectIntact();
  });

  it.each([".", "/tmp", "/dev/shm"])(
    "stop a command that fills %s, and let the next make room",
    async (place) => {
      const { sh, expectIntact } = await openWithAnswer({ limits: { diskMb: 16 } });
      expect((await sh(`head -c 20M /dev/zero > ${place}/big`)).stoppedBy).toBe("disk");
      await expectIntact();
      const tidy = await sh(`sleep 0.15; stat -c %s ${place}/big; rm ${place}/big`);
      expect([tidy.exitCode, tidy.stoppedBy]).toEqual([0, undefined]);
      expect(Number(tidy.stdout)).toBeLessThan(16 * 2 ** 20);
    },
  );

  it("count empty files", async () => {
    const { sh } = await open("bubblewrap", { limits: { diskMb: 1 } });
    expect((await sh("touch /tmp/{1..2000}")).stoppedBy).toBe("disk");
  });

  async function limitsMet(options, request = {}) {
    const scripts = [
      holdMb(100),
      "for i in {1..60}; do sleep 20 & done; wait",
      "head -c 20M /dev/zero > /tmp/big",
    ];
    const holder = fileURLToPath(new URL("holder.ts", import.meta.url));
    const args = ["--import", "tsx", holder, JSON.stringify({ backend: "bubblewrap", scripts, ...request })];
    const { results } = JSON.parse((await execa(process.execPath, args, options)).stdout);
    return results.map(({ stoppedBy }) => stoppedBy);
  }

  it("hold for an ordinary user", async () => {
    expect(await limitsMet({}, { unprivileged: true })).toEqual(["memory", "processes", "disk"]);
  });

  it("hold with a bubblewrap that cannot size a volume", async () => {
    const real = findProgram("bwrap");
    const bin = scratch({
      bwrap: `#!/bin/sh
case " $* " in *" --size "* | *" --disable-userns "*) echo "bwrap: Unknown option" >&2; exit 1;; esac
[ "$1" = --help ] && echo --perms || exec ${real} "$@"\n`,
    });
    chmodSync(path.join(bin, "bwrap"), 0o755);
    expect(await limitsMet({ env: { PATH: `${bin}:${process.env.PATH}` } })).toEqual([
      "memory",
      "processes",
      "disk",
    ]);
  });
});

describe("a careless command", () => {
  it.each([
    "kill -9 -1",
    "kill -9 0",
    "kill -STOP $$",
    "kill -STOP -1",
    "for signal in {1..64}; do (kill -$signal 1); done",
    "for signal in 1 2 3 11 13 14 15 19 20; do kill -$signal $PPID; sleep 0.01; done",
    "rm -rf /tmp/* /tmp/.[!.]*; chmod 000 /tmp /work /dev/stdout",
    "exec >&- 2>&-",
  ])("leaves the sandbox working: %s", async (script) => {
    const { sh, expectIntact } = await openWithAnswer();
    expect((await sh(ONLY_INSIDE + script, { timeoutMs: 2000 })).exitCode).not.toBe(99);
    await expectIntact();
  });

  it("cannot speak for the supervisor through a stray descriptor", async () => {
    const { sh, expectIntact } = await openWithAnswer();
    const script =
      "for fd in {3..20}; do echo 0 >&$fd; done; echo 0 > /proc/1/fd/1; readlink /proc/1/fd/1; exit 5";
    expect(await sh(ONLY_INSIDE + script)).toMatchObject({ exitCode: 5, stdout: "" });
    await expectIntact();
  });

  it.each(["--as=0 --stack=0", "--cpu=0"])(
    "that starves the supervisor still gets results: %s",
    async (flags) => {
      const { sh, read } = await openWithAnswer();
      await sh(`${ONLY_INSIDE}prlimit --pid 1 ${flags}`);
      const result = await sh(`: ${"x".repeat(2 ** 23)}`, { timeoutMs: 5000 });
      expect(result).toMatchObject({ exitCode: 137, stderr: expect.stringContaining("no more commands") });
      expect((await sh("true")).exitCode).toBe(137);
      expect((await read("results.json", 100)).content.toString()).toBe("{}\n");
    },
  );
});

it.each(["bubblewrap", "the supervisor"])("reports %s killed from outside as a fault", async (victim) => {
  const { sh } = await open("bubblewrap");
  const { sleep, pids } = sleeper();
  const rejected = expect(sh(`exec ${sleep}`)).rejects.toThrow("killed from outside");
  await expect.poll(() => pids().length, { timeout: 60_000 }).toBe(1);
  const parentOf = (pid) => Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  const supervisor = parentOf(pids()[0]);
  expect(parentOf(parentOf(supervisor))).toBe(process.pid);
  process.kill(victim === "bubblewrap" ? parentOf(supervisor) : supervisor, "SIGKILL");
  await rejected;
});
