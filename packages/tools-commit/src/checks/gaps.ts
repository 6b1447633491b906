interface Row {
  check: string;
  status: string;
  missing?: string;
  hint?: string;
}

/** A warning for each check that was skipped for lack of its program or its folder. */
export function gapsIn(rows: Row[]): string[] {
  const gaps = rows.filter(({ status, missing }) => status === "skipped" && missing);
  return [...new Set(gaps.map(({ check, hint }) => `A check of ${check} did not run. ${hint}`))];
}
