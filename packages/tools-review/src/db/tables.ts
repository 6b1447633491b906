import type { Kysely } from "kysely";
import { type EventType, PRIORITIES, type Priority } from "../vocabulary.js";
import type {
  Change,
  Event,
  Item,
  Project,
  Reading,
  Review,
  StoredBlob,
  Suggestion,
  Version,
} from "./records.js";

/** These fields are kept as JSON text. */
type WithJson<Record, Key extends keyof Record> = Omit<Record, Key> & { [Name in Key]: string };

type ProjectRow = WithJson<Project, "settings" | "personRules">;
type ChangeRow = WithJson<Change, "files">;
type ItemRow = WithJson<Item, "metadata"> & { urgency: number };
type SuggestionRow = WithJson<Suggestion, "details">;
type EventRow = Omit<WithJson<Event, "details">, "wakes"> & { type: EventType; wakes: number };

export interface Tables {
  reviewProjects: ProjectRow;
  reviewItems: ItemRow;
  reviewVersions: Version;
  reviewChanges: ChangeRow;
  reviewBlobs: StoredBlob;
  reviewReviews: Review;
  reviewSuggestions: SuggestionRow;
  reviewEvents: EventRow;
  reviewReadings: Reading;
  // These two and the search index follow from the rest, so a backup leaves them out.
  reviewLinks: { dependsOn: number; itemId: number };
  reviewCounts: Pick<ItemRow, "projectId" | "type" | "phase" | "status" | "urgency"> & {
    items: number;
  };
}

export type Db = Kysely<Tables>;

/** Sorts the most urgent first. */
export function urgencyOf(priority: Priority = "medium"): number {
  return PRIORITIES.length - 1 - PRIORITIES.indexOf(priority);
}

export function projectRow(project: Project): ProjectRow {
  const { settings, personRules } = project;
  return {
    ...project,
    settings: JSON.stringify(settings),
    personRules: JSON.stringify(personRules),
  };
}

export function projectOf(row: ProjectRow): Project {
  return { ...row, settings: JSON.parse(row.settings), personRules: JSON.parse(row.personRules) };
}

export function changeRow(change: Change): ChangeRow {
  return { ...change, files: JSON.stringify(change.files) };
}

export function changeOf(row: ChangeRow): Change {
  return { ...row, files: JSON.parse(row.files) };
}

export function itemRow(item: Item): ItemRow {
  const { metadata } = item;
  return { ...item, metadata: JSON.stringify(metadata), urgency: urgencyOf(metadata.priority) };
}

export function itemOf({ urgency: _urgency, ...row }: ItemRow): Item {
  return { ...row, metadata: JSON.parse(row.metadata) };
}

export function suggestionRow(suggestion: Suggestion): SuggestionRow {
  return { ...suggestion, details: JSON.stringify(suggestion.details) };
}

export function suggestionOf(row: SuggestionRow): Suggestion {
  return { ...row, details: JSON.parse(row.details) };
}

export function eventRow(event: Event): EventRow {
  return { ...event, details: JSON.stringify(event.details), wakes: Number(event.wakes) };
}

export function eventOf(row: EventRow): Event {
  return { ...row, details: JSON.parse(row.details), wakes: row.wakes === 1 };
}
