export type StagedApproval =
  { approved: true; workItemId: string } | { approved: false; reason: string };
