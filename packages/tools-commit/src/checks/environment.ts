import { delimiter, dirname, join, resolve } from "node:path";
import which from "which";
import { exists } from "../files.js";

// Set when Sluice runs inside a git hook. A test that makes its own repository would use ours.
const GIT_LOCATION = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

/** The environment of a check in `cwd` under `folder`, which is the root or its copy. */
export async function checkEnvironment(
  root: string,
  folder: string,
  cwd: string,
): Promise<NodeJS.ProcessEnv> {
  const inherited = Object.entries(process.env).filter(([name]) => !GIT_LOCATION.test(name));
  const env: NodeJS.ProcessEnv = { NO_COLOR: "1", ...Object.fromEntries(inherited) };
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  env[pathName] = searchPath(root, folder, cwd);

  const project = join(folder, cwd);
  const markers = ["pyproject.toml", "setup.py"].map((name) => exists(join(project, name)));
  if (folder !== root && (await Promise.all(markers)).includes(true)) {
    // An editable install would import the working tree.
    const paths = [join(project, "src"), project, env.PYTHONPATH];
    env.PYTHONPATH = paths.filter(Boolean).join(delimiter);
  }
  return env;
}

export async function isInstalled(root: string, cwd: string, program: string): Promise<boolean> {
  const name = /[\\/]/.test(program) ? resolve(root, cwd, program) : program;
  return (await which(name, { path: searchPath(root, root, cwd), nothrow: true })) !== null;
}

/** Whether Node would find the package from `cwd`. */
export async function hasPackage(root: string, cwd: string, name: string): Promise<boolean> {
  const places = withAncestors(join(root, cwd)).map((level) => join(level, "node_modules", name));
  return (await Promise.all(places.map(exists))).includes(true);
}

/** The project's own tools come first, as they do under `npm run` or in an active virtualenv. */
function searchPath(root: string, folder: string, cwd: string): string {
  const scripts = process.platform === "win32" ? "Scripts" : "bin";
  const folders = [
    ...withAncestors(cwd || ".").flatMap((level) => [
      join(folder, level, "node_modules", ".bin"),
      ...[".venv", "venv"].map((name) => join(root, level, name, scripts)),
    ]),
    ...withAncestors(root).map((ancestor) => join(ancestor, "node_modules", ".bin")),
    process.env.PATH,
  ];
  return folders.filter(Boolean).join(delimiter);
}

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}
