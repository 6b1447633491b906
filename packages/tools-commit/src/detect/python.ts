import { at } from "../config-values.js";
import {
  command,
  type Found,
  isInside,
  type Kind,
  type Project,
  pathsIn,
  readToml,
  section,
} from "./kind.js";

const PYTHON_TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;

export const python: Kind = {
  manifest: /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|pytest\.ini)$/,
  reads: ["pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini"],
  find: (projects) => projects.map((project) => describe(project, projects)),
};

/** A formatter or type checker that the project never chose would only make noise. */
function describe({ folder, holds, has, read }: Project, all: Project[]): Found {
  const [settings, setup] = [read("pyproject.toml"), read("setup.cfg")];
  const tools = at(readToml(settings), "tool");
  const uses = (tool: string): boolean =>
    at(tools, tool) !== undefined ||
    section(setup, tool) !== undefined ||
    has(new RegExp(`^\\.?${tool}(?:\\.toml|\\.ini|config\\.json)$`));

  // Mypy reads the first of these that it finds. A path on its command line would overrule them.
  const inIni = (text: string): boolean | undefined => {
    const mypy = section(text, "mypy");
    return mypy === undefined ? undefined : /^\s*(?:files|packages|modules)\s*[=:]/m.test(mypy);
  };
  const inToml = at(tools, "mypy")
    ? ["files", "packages", "modules"].some((key) => at(tools, "mypy", key))
    : undefined;
  const namesPaths = inIni(read("mypy.ini") || read(".mypy.ini")) ?? inToml ?? inIni(setup);
  const mypyPaths = namesPaths ? [] : ["."];

  const isOutermost = !all.some((other) => isInside(folder, other.folder));
  const hasTests = isOutermost && holds(PYTHON_TEST_FILE);
  const wantsPytest = uses("pytest") || hasTests;
  // With no sign of tests, pytest may still find some, but nobody has to install it for that.
  const pytest = { ...command("pytest"), nothingToDo: 5, ...(!wantsPytest && { vitalFor: [] }) };
  const ruff = uses("ruff");
  return {
    folder,
    uses: pathsIn(settings, folder),
    commands: {
      fix_errors: [ruff && command("ruff", "check", "--fix-only", ".")],
      format: [uses("black") ? command("black", ".") : ruff && command("ruff", "format", ".")],
      type_check: [
        uses("pyright") && command("pyright"),
        uses("mypy") && command("mypy", ...mypyPaths),
      ],
      quality: [ruff && command("ruff", "check", "--no-fix", ".")],
      tests: [(wantsPytest || folder === "") && pytest],
    },
  };
}
