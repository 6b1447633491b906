import { isDeepStrictEqual } from "node:util";
import { ToolError } from "@mcp-sluice/kit";
import { logEvent } from "../db/events.js";
import { findProject, loadProject, openProject } from "../db/projects.js";
import { type Happening, NO_PERSON_RULES, type Project } from "../db/records.js";
import { read, write } from "../db/session.js";
import { type Db, projectOf, projectRow } from "../db/tables.js";
import type { Caller, Transaction } from "../db/transaction.js";
import type { Input } from "../inputs.js";
import { pageOf, pageOptions } from "../paging.js";
import { type Answer, success } from "../replies.js";
import { STATUSES, WORK_TYPES } from "../vocabulary.js";

type Settings = Project["settings"];
type Change = Extract<Happening, { type: "project" }>["details"];

const DEFAULT_SETTINGS: Settings = {
  requireApproval: true,
  autoAssignReviewer: false,
  allowSelfReview: false,
  notifyOnSubmit: true,
};

export function createProject(input: Input<"create_project">, caller: Caller): Promise<Answer> {
  const { id, name, description = null } = input;
  return write(caller, async (tx) => {
    if (await findProject(tx.db, id)) {
      throw new ToolError("VALIDATION_ERROR", `A project with ID '${id}' already exists.`, {
        suggestion: "Choose another id, or change that project with update_project.",
      });
    }
    const project: Project = {
      id,
      name,
      description,
      status: "active",
      settings: merged(DEFAULT_SETTINGS, input.settings),
      personRules: NO_PERSON_RULES,
      archiveReason: null,
      createdAt: tx.now,
      updatedAt: tx.now,
    };
    await tx.db.insertInto("reviewProjects").values(projectRow(project)).execute();
    await logChange(tx, id, { change: "Created", name, settings: project.settings });
    return success({ project: showProject(project) });
  });
}

export function getProject(input: Input<"get_project">, caller: Caller): Promise<Answer> {
  const { projectId, includeStats = true } = input;
  return read(caller, async ({ db }) => {
    const project = showProject(await loadProject(db, projectId));
    const stats = includeStats ? await statsOf(db, projectId) : undefined;
    return success({ project: { ...project, stats } });
  });
}

export function listProjects(input: Input<"list_projects">, caller: Caller): Promise<Answer> {
  const { status } = input;
  const page = pageOf(input, caller);
  return read(caller, async ({ db }) => {
    const matching = db.selectFrom("reviewProjects").where((is) => is.and({ status }));
    const { count } = await matching
      .select(({ fn }) => fn.countAll().as("count"))
      .executeTakeFirstOrThrow();
    const rows = await matching
      .selectAll()
      .orderBy("createdAt")
      .orderBy("id")
      .limit(page.limit)
      .offset(page.offset)
      .execute();
    const projects = rows.map((row) => ({ ...showProject(projectOf(row)), settings: undefined }));
    const total = Number(count);
    return success({ projects, total }, pageOptions(page, total, 20));
  });
}

export async function updateProject(
  input: Input<"update_project">,
  caller: Caller,
): Promise<Answer> {
  const { projectId, ...changes } = input;
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new ToolError("VALIDATION_ERROR", "There is nothing to change.", {
      suggestion: "Give a name, description, status or settings.",
    });
  }
  return write(caller, async (tx) => {
    const project = await loadProject(tx.db, projectId);
    refuseIfLocked(project, changes);
    const change = changes.status === "archived" ? "Archived" : "Updated";
    return success({
      project: showProject(await changeProject(tx, project, { change, ...changes })),
    });
  });
}

export function archiveProject(input: Input<"archive_project">, caller: Caller): Promise<Answer> {
  const { projectId, reason } = input;
  return write(caller, async (tx) => {
    const project = await openProject(tx.db, projectId);
    const change = { change: "Archived", status: "archived", reason } as const;
    refuseIfLocked(project, change);
    return success({ project: showProject(await changeProject(tx, project, change)) });
  });
}

export async function changeProject(
  tx: Transaction,
  old: Project,
  change: Change,
): Promise<Project> {
  const { name = old.name, description = old.description, status = old.status } = change;
  const project: Project = {
    ...old,
    name,
    description,
    status,
    settings: merged(old.settings, change.settings),
    personRules: merged(old.personRules, change.personRules),
    archiveReason: status === "archived" ? (change.reason ?? old.archiveReason) : null,
    updatedAt: tx.now,
  };
  const { id, ...row } = projectRow(project);
  await tx.db.updateTable("reviewProjects").set(row).where("id", "=", id).execute();
  await logChange(tx, id, change);
  return project;
}

/** A lock covers archiving too, because that takes unmerged work out of the person's queue. */
function refuseIfLocked(project: Project, change: Pick<Change, "settings" | "status">): void {
  const { id, personRules, settings, status } = project;
  if (!personRules.locked) return;
  if (differs(settings, change.settings)) {
    throw new ToolError("PERMISSION_DENIED", `A person has locked the settings of '${id}'.`, {
      suggestion: "Ask them to make the change.",
    });
  }
  if (change.status === "archived" && status !== "archived") {
    throw new ToolError("PERMISSION_DENIED", `A person has locked '${id}' against archiving.`, {
      suggestion: "Ask them to unlock the project first.",
    });
  }
}

function differs(settings: Settings, changes: Partial<Settings> | undefined): boolean {
  return !isDeepStrictEqual(settings, merged(settings, changes));
}

function merged<Flags extends object>(settings: Flags, changes: Partial<Flags> = {}): Flags {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...settings, ...Object.fromEntries(given) };
}

function logChange(tx: Transaction, projectId: string, details: Change): Promise<void> {
  return logEvent(tx, { projectId, id: null }, { type: "project", details });
}

function showProject(project: Project): object {
  return {
    ...project,
    description: project.description ?? undefined,
    personRules: Object.values(project.personRules).includes(true)
      ? project.personRules
      : undefined,
    archiveReason: project.archiveReason ?? undefined,
  };
}

async function statsOf(db: Db, projectId: string): Promise<object> {
  const query = db.selectFrom("reviewCounts").selectAll().where("projectId", "=", projectId);
  const tallies = await query.execute();
  const sum = (some: typeof tallies): number => some.reduce((total, { items }) => total + items, 0);
  const by = (key: "status" | "type", values: readonly string[]): object =>
    Object.fromEntries(
      values.map((value) => [value, sum(tallies.filter((t) => t[key] === value))]),
    );
  return {
    totalWorkItems: sum(tallies),
    byStatus: by("status", STATUSES),
    byType: by("type", WORK_TYPES),
  };
}
