export {
  configError,
  configSection,
  memoryBankPaths,
  PLANS_FOLDER,
  type ProjectConfig,
  projectRoot,
  readProjectConfig,
  stateFolder,
  userDatabase,
} from "./config.js";
export { setSluiceCommand, shellLine, sluiceCommand } from "./own-command.js";
export {
  addRoadmapEntry,
  BLOCKER_LINE,
  completeRoadmapEntries,
  openRoadmapEntries,
} from "./roadmap.js";
