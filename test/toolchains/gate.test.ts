// The commit gate on real toolchains, which `.ci/with-toolchains` puts on the PATH.
import { expect, test, vi } from "vitest";
import { config, repository } from "../../packages/tools-commit/test/repository.js";
import { sluice } from "../cli.js";

const commit = ({ root }) => sluice(["commit", "-m", "Change"], { cwd: root, timeout: 300_000 });

/** Stages the files, expects a step to refuse them with this output, and takes them back. */
function expectCaught(project, files, step, output) {
  project.stage(files);
  const { status, stderr } = commit(project);
  expect([status, stderr]).toEqual([1, expect.stringContaining(`failed  ${step}`)]);
  expect(stderr).toMatch(output);
  project.git("reset", "--hard");
}

function expectCommitted(project, files) {
  project.stage(files);
  const { status, stderr } = commit(project);
  expect([status, stderr]).toEqual([0, expect.not.stringContaining("was checked")]);
}

const ADD = "def add(a: int, b: int) -> int:\n    return a + b\n";
const PYPROJECT = `[tool.ruff]
fix = true
[tool.mypy]
files = ["src"]
[tool.pytest.ini_options]
pythonpath = ["src"]
`;

test("ruff, mypy and pytest, in a project that is only in a subfolder", () => {
  const project = repository({
    ".gitignore": "__pycache__/\n",
    "backend/pyproject.toml": PYPROJECT,
    "backend/src/calc.py": ADD,
    "backend/scripts/untyped.py": 'count: int = "mypy is not asked to look here"\n',
    "backend/tests/test_calc.py":
      "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
  });
  const calc = (text) => ({ "backend/src/calc.py": text });
  expectCaught(project, calc("def add(:\n"), "1 format", /calc\.py/);
  expectCaught(project, calc(ADD.replace("a + b", '"3"')), "2 type check", /return-value/);
  expectCaught(
    project,
    calc(`${ADD}\n\ndef f():\n    return unknown  # type: ignore\n`),
    "3 quality",
    /F821/,
  );
  expectCaught(project, calc(ADD.replace("+", "-")), "4 tests", /assert -1 == 3/);

  expectCommitted(project, calc(`import os\n${ADD.replace("a + b", "b+a")}`));
  expect(project.read("backend/src/calc.py")).toBe(ADD.replace("a + b", "b + a"));
});

test("ruff with fix = true rewrites nothing while it checks", () => {
  const project = repository({
    "pyproject.toml": "[tool.ruff]\nfix = true\n",
    "old.py": "import os\n",
  });
  project.stage({ "notes.txt": "Words.\n" });
  expect(commit(project).stderr).toContain("F401");
  expect(project.read("old.py")).toBe("import os\n");
});

const GO_ADD = "package lib\n\nfunc Add(a, b int) int { return a + b }\n";
const GO_TEST = `package app

import (
\t"testing"

\t"example.com/lib"
)

func TestAdd(t *testing.T) {
\tif lib.Add(1, 2) != 3 {
\t\tt.Fatal("wrong sum")
\t}
}
`;

test("Go, in a workspace whose one module breaks the other", () => {
  const project = repository({
    "go.work": "go 1.21\n\nuse (\n\t./app\n\t./lib\n)\n",
    "lib/go.mod": "module example.com/lib\n\ngo 1.21\n",
    "lib/lib.go": GO_ADD,
    "app/go.mod": "module example.com/app\n\ngo 1.21\n",
    "app/app.go": "package app\n",
    "app/app_test.go": GO_TEST,
  });
  expect(sluice(["init"], { cwd: project.root }).stdout).toContain("lib: go vet");
  expectCommitted(project, {
    "sluice.config.json": project.read("sluice.config.json"),
    "lib/a.txt": "",
  });
  const lib = (text) => ({ "lib/lib.go": text });
  expectCaught(project, lib(GO_ADD.replace("a + b", '"3"')), "2 type check", /cannot use "3"/);
  expectCaught(project, lib(GO_ADD.replace("return", "a = a; return")), "3 quality", /self-assign/);
  expectCaught(project, lib(GO_ADD.replace("+", "-")), "4 tests", /app \$ go test[^]*wrong sum/);

  project.write({ untracked: "" });
  expectCommitted(project, lib(GO_ADD.replace("a + b", "b+a")));
  expect(project.read("lib/lib.go")).toContain("b + a");
  project.stage({ "app/notes.txt": "" });
  const call = ["call", "execute_pre_commit_checks", 'checks=["tests"]', "staged=true"];
  expect(sluice(call, { cwd: project.root }).stdout).toContain("(cached)");
});

const RUST_ADD = `pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

#[test]
fn adds() {
    assert_eq!(add(1, 2), 3);
}
`;
const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

test("Cargo, in a workspace that has a root package", () => {
  const project = repository({
    ".gitignore": "target/\nCargo.lock\n",
    "Cargo.toml": `${crate("top")}\n[workspace]\nmembers = ["member"]\n`,
    "src/lib.rs": "pub fn top() {}\n",
    "member/Cargo.toml": crate("member"),
    "member/src/lib.rs": RUST_ADD,
  });
  const member = (body) => ({ "member/src/lib.rs": RUST_ADD.replace("a + b", body) });
  expectCaught(project, member('"3"'), "2 type check", /E0308/);
  expectCaught(project, member("if a == a { b } else { a }"), "3 quality", /eq_op/);
  expectCaught(project, member("a - b"), "4 tests", /left: -1/);

  project.write({ untracked: "" });
  expectCommitted(project, member("b+a"));
  expect(project.read("member/src/lib.rs")).toContain("b + a");
  expectCaught(project, member("b - a"), "4 tests", /left: 1/);
});

test.each([{}, { "old.txt": "" }])("with reftable, a check can call git: %j", (committed) => {
  vi.stubEnv("GIT_DEFAULT_REF_FORMAT", "reftable");
  const project = repository(committed);
  vi.unstubAllEnvs();
  expect(project.has(".git/reftable")).toBe(true);
  project.write({ untracked: "" });
  const tests = ["sh", "-c", 'git status --short | grep "^A  a.txt" && ! git status -s | grep old'];
  expectCommitted(project, { ...config({ tests }), "a.txt": "" });
});
