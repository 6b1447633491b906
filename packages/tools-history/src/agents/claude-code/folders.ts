// Claude Code names a folder after the place where a session began, and several places can share one.
import {
  type Area,
  comparable,
  covers,
  isWindowsPath,
  isWithin,
} from "../../reader/selection/area.js";

// A longer name is cut to this length, and a hash is added.
const MAX_SLUG_LENGTH = 200;

export function mayHold(area: Area, folder: string): boolean {
  if (area.reach === "everywhere") return true;
  if (area.except && mayHold(area.except, folder)) return false;
  return area.roots.some((root) => {
    const name = isWindowsPath(root) ? folder.toLowerCase() : folder;
    const continues = name.startsWith(`${slugOf(root)}-`);
    if (root.length > MAX_SLUG_LENGTH) return continues;
    return name === slugOf(root) || (continues && area.reach === "below");
  });
}

/** Whether a file in this folder, with these working directories, is the area's. */
export function startedIn(area: Area, folder: string, given: string[]): boolean {
  if (area.reach === "everywhere") return true;
  const { roots } = area;
  // A cut name is shared with everything below the root as well, so only the first place will do.
  if (roots.some((root) => root.length > MAX_SLUG_LENGTH)) return covers(area, given[0]);

  // A session moves about. The first place that could have given the folder its name decides.
  const origin = given.map(comparable).find((cwd) => {
    const name = isWindowsPath(cwd) ? folder.toLowerCase() : folder;
    return slugOf(cwd).startsWith(name.slice(0, MAX_SLUG_LENGTH));
  });
  if (origin !== undefined) return roots.some((root) => isWithin(root, origin));
  return mayHold({ ...area, reach: "exact" }, folder) || covers(area, given[0]);
}

function slugOf(path: string): string {
  return path.slice(0, MAX_SLUG_LENGTH).replace(/[^A-Za-z\d]/g, "-");
}
