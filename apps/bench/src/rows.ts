// Rows like those of an issue tracker, the same on every run.
export interface Row {
  id: number;
  title: string;
  status: string;
  score: number;
  user: { id: number; login: string };
  labels: string[];
  created_at: string;
  body: string;
}

const STATUSES = ["open", "closed", "merged", "error", "draft"];
const WORDS = "the parser fails when a café's name has emoji in cache request timeout retry".split(
  " ",
);

export function rowsOfSize(megabytes: number): Row[] {
  const bytesARow = JSON.stringify(makeRows(1000)).length / 1000;
  return makeRows(Math.round((megabytes * 1e6) / bytesARow));
}

function makeRows(count: number): Row[] {
  let seed = 1;
  const below = (limit: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const words = (length: number): string[] =>
    Array.from({ length }, () => WORDS[below(WORDS.length)] ?? "");
  const rows = Array.from({ length: count }, (_, id): Row => {
    const user = below(500);
    return {
      id,
      title: words(5).join(" "),
      status: STATUSES[below(STATUSES.length)] ?? "",
      score: below(10_000) / 100,
      user: { id: user, login: `user${user}` },
      labels: words(below(3)),
      created_at: new Date(1.7e12 + below(3e7) * 1000).toISOString(),
      body: words(12).join(" "),
    };
  });
  // Parsed, as a tool's data usually is, so that no string is a rope.
  return JSON.parse(JSON.stringify(rows));
}

export function repeated(megabytes: number, item: (n: number) => string): string {
  const length = (megabytes * 1e6) / Buffer.byteLength(item(1e6));
  return Array.from({ length }, (_, n) => item(n)).join("");
}
