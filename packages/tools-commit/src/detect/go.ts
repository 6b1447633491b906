import { devNull } from "node:os";
import { command, type Found, isInside, type Kind, type Project, pathsIn } from "./kind.js";

export const go: Kind = {
  manifest: /^go\.(?:mod|work)$/,
  reads: ["go.mod"],
  find(projects) {
    const workspaces = projects.filter(({ has }) => has(/^go\.work$/));
    // `./...` stops at a nested module, so each module needs its own commands.
    const modules = projects.filter(({ has }) => has(/^go\.mod$/));
    return modules.map((module) => describe(module, modules, workspaces));
  },
};

function describe({ folder, read }: Project, modules: Project[], workspaces: Project[]): Found {
  const holds = (workspace: Project, path: string): boolean =>
    workspace.folder === path || isInside(path, workspace.folder);
  // In a workspace, a module can import any other without naming it in go.mod.
  const neighbours = modules.filter((other) =>
    workspaces.some((workspace) => holds(workspace, folder) && holds(workspace, other.folder)),
  );
  return {
    folder,
    uses: [...neighbours.map((other) => other.folder), ...pathsIn(read("go.mod"), folder)],
    commands: {
      format: [command("go", "fmt", "./...")],
      type_check: [command("go", "build", "-o", devNull, "./...")],
      quality: [command("go", "vet", "./...")],
      tests: [command("go", "test", "./...")],
    },
  };
}
