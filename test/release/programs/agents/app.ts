const notes = Array.from({ length: 60_000 }, (_, n) => ({
  id: n,
  title: `Note ${n * 7}`,
  text: `This is what was written on day ${n % 365} of the year.`,
}));

export const store = { all: (): typeof notes => notes };
