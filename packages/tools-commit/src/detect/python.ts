import {
  command,
  type Found,
  isInside,
  type Kind,
  type Project,
  pathsIn,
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
  const uses = (tool: string): boolean =>
    settings.includes(`[tool.${tool}`) ||
    section(setup, tool) !== undefined ||
    has(new RegExp(`^\\.?${tool}(?:\\.toml|\\.ini|config\\.json)$`));

  // Mypy reads the first of these that it finds. A path on its command line would overrule them.
  const mypy =
    section(read("mypy.ini") || read(".mypy.ini"), "mypy") ??
    section(settings, "tool.mypy") ??
    section(setup, "mypy");
  const mypyPaths = /^\s*(?:files|packages|modules)\s*[=:]/m.test(mypy ?? "") ? [] : ["."];

  const isOutermost = !all.some((other) => isInside(folder, other.folder));
  const hasTests = isOutermost && holds(PYTHON_TEST_FILE);
  const runsPytest = folder === "" || uses("pytest") || hasTests;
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
      tests: [runsPytest && { ...command("pytest"), nothingToDo: 5 }],
    },
  };
}
