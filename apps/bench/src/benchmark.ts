/** One figure, beside its peer or its floor if it has one. */
export interface Figure {
  work: string;
  unit: "ms" | "MB" | "tokens" | "";
  ours: number;
  peer?: { name: string; value: number };
}

export interface Benchmark {
  /** What `npm run bench -- <name>` selects. */
  name: string;
  title: string;
  /** False keeps it out of the chart. */
  charted?: false;
  /** How the figures are taken, as markdown. */
  method: string;
  /** `scratch` is an empty folder that is removed afterwards. */
  run(scratch: string): Promise<Figure[]>;
}
