import { describe, expect, test } from "vitest";
import { filterOutput } from "../src/index.js";

async function ask(data, jq_filter, more = {}) {
  const params = { jq_filter, output_format: "json", ...more };
  const { content, isError } = await filterOutput(data, params);
  const [first, ...notes] = content.map(({ text }) => text);
  if (isError) return { error: JSON.parse(first).error };
  return { value: JSON.parse(first), notes: notes.join("\n") };
}
const answer = async (...args) => {
  const { value, error } = await ask(...args);
  return error ?? value;
};
const column = (cells, separator = ",") =>
  [`k${separator}n`, ...cells.map((cell, n) => `r${n}${separator}"${cell}"`)].join("\n");

describe("a column", () => {
  test.each([
    [
      ["10.50", "9.5"],
      [10.5, 9.5],
    ],
    [
      ["+10", ".5", "1e-05", "−2"],
      [10, 0.5, 0.00001, -2],
    ],
    [
      ["1,200", "900"],
      [1200, 900],
    ],
    [
      ["1.200,50", "1 200,5", "3"],
      [1200.5, 1200.5, 3],
    ],
    [
      ["$4,000 ", "($10.00)", "-$1", "$ -"],
      [4000, -10, -1, null],
    ],
    [
      ["1,23,456", "1'000.5"],
      [123456, 1000.5],
    ],
    [
      ["12%", "7.5 %"],
      [12, 7.5],
    ],
    [
      ["1", "", "NA", "N/A", "#N/A", "NULL", "\\N", "-"],
      [1, ...Array(7).fill(null)],
    ],
    [
      ["TRUE", "False", "NA"],
      [true, false, null],
    ],
    [
      ["t", "f"],
      [true, false],
    ],
    [
      ["1/13/99", "2/1/05"],
      ["1999-01-13", "2005-02-01"],
    ],
    [
      ["13.01.1999", "01.02.1999"],
      ["1999-01-13", "1999-02-01"],
    ],
    [
      ["Jan 13 1999", "13-Jan-99", "March 2, 2001"],
      ["1999-01-13", "1999-01-13", "2001-03-02"],
    ],
    [
      ["1/13/2020 1:05 PM", "1/13/2020 12:00 AM"],
      ["2020-01-13T13:05:00", "2020-01-13T00:00:00"],
    ],
  ])("of %j is %j", async (cells, values) => {
    expect(await answer(column(cells), "map(.n)")).toEqual(values);
  });

  test.each([
    [["01234", "56789"]],
    [["+44 20 7123", "+4420712345"]],
    [["3.1", "3.10"]],
    [["3.9", "3.10"]],
    [["EU", "NA"]],
    [["m", "f"]],
    [["192.168.100.200", "10.100.200.101"]],
    [["1234e56", "1234567"]],
    [["2/30/2020", "3/14/2020"]],
  ])("of %j stays text", async (cells) => {
    expect(await answer(column(cells), "map(.n)", { read_as: "csv" })).toEqual(cells);
  });

  test.each([
    [column(["1.200", "900", "2.500"], ";"), "map(.n) | add", '"1.200"'],
    [column(["1.200", "900", "2.500"]), "map(.n * 2)", '"1.200"'],
    [column(["1", "2", "soon"]), "reduce .[] as $row (null; . + $row.n)", '"soon"'],
    [column(["0", "12 (3m ago)"]), "map(select(.n > 5))", "12 (3m ago)"],
    [column(["0", "12 (3m ago)"]), "map(select(.n == 0))", "12 (3m ago)"],
    [column(["01/02/2025", "02/01/2025"]), "max_by(.n)", "01/02/2025"],
    [column(["01/02/2025", "02/01/2025"]), 'map(select(.n >= "2025"))', "01/02/2025"],
    [column(["$1", "€20"]), "map(.n) | sort", "€20"],
    [column(["3d", "12m"]), "sort_by(.k, .n)", '"3d"'],
    [column(["01", "12"]), "map(select(.n > 5))", '"01"'],
  ])("that is in doubt refuses to be computed on: %j, %s", async (text, filter, cell) => {
    const { error } = await ask(text, filter, { read_as: "csv" });
    expect(error.message).toContain("The column .n is text");
    expect(error.message).toContain(cell);
    expect(error.message).toContain("Convert it first: .n | ");
  });

  test("that is in doubt can be shown, matched, joined to text and converted as advised", async () => {
    const text = column(["0", "12 (3m ago)", "7"]);
    const { error } = await ask(text, "map(.n) | max");
    const [, conversion] = /first: (.*)\. To order/.exec(error.message);
    expect(await answer(text, `map(${conversion}) | add`)).toBe(19);
    expect(await answer(text, 'map(select(.n == "7") | .k + ":" + .n)')).toEqual(["r2:7"]);
    expect(await answer(text, "sort_by(.k) | map(.n) | last")).toBe("7");
    expect(await answer(text, "sort_by(.n | explode) | last.n")).toBe("7");
    expect(await answer(column(["20", "01"]), "map(.n) | min")).toBe("01");
  });

  test.each([
    [["USD 10.50", "9.50- "], "map(.n) | add", 1],
    [
      ["2025-01-01T23:00:00-05:00", "2025-01-02T01:00:00Z"],
      "map(.n) | max",
      "2025-01-02T04:00:00Z",
    ],
  ])("of %j answers %s", async (cells, filter, value) => {
    expect(await answer(column(cells), filter)).toBe(value);
  });

  test.each([
    [["10", "pending"], "map(.n) | add"],
    [["10", "9", "pending"], "map({n}) | sort"],
    [["13-Jan-55", "14-Feb-85"], "min_by(.n)"],
    [["Sep 2025", "Jan 2026"], "max_by(.n)"],
    [["9:30", "10:15"], "max_by(.n)"],
    [["12/13/2025 10:00 UTC", "01/14/2026 09:00 UTC"], "max_by(.n)"],
    [["2024", "2025"], 'map(select(.n == "2024"))'],
    [["TRUE", "FALSE"], 'map(select(.n == "TRUE"))'],
    [["12/01/2025", "02/13/2026"], 'map(select(.n > "01/01/2026"))'],
  ])("of %j refuses %s", async (cells, filter) => {
    expect((await ask(column(cells), filter, { read_as: "csv" })).error.message).toContain(
      "The column .n",
    );
  });

  test("keeps its signs when it is converted as advised", async () => {
    const text = column(["(10.00)", "-$1,000", "5", "tbd"]);
    const [, conversion] = /first: (.*)\. To order/.exec(
      (await ask(text, "map(.n) | add")).error.message,
    );
    expect(await answer(text, `map(${conversion}) | add`)).toBe(-1005);
  });

  test("takes its decimal mark from the other columns of a file with semicolons", async () => {
    expect(await answer("k;n;m\na;1.200;0,5\nb;900;1", "map(.n) | add")).toBe(2100);
  });
});

describe("a table", () => {
  const rows = [
    { k: "a", n: 1 },
    { k: "b", n: 2 },
  ];
  test.each([
    ["a total", "k,n\na,1\nb,2\nTotal,3"],
    ["units", "k,n\n,kg\na,1\nb,2"],
    ["a sign for a unit", "k,n\n,$\na,1\nb,2"],
    ["subtotals", "k,n\na,1\nSubtotal,1\nb,2\nSubtotal,2\nTotal,3"],
    ["a total with no name", "k,n\na,1\nb,2\n,3"],
    ["a bold total", "|k|n|\n|-|-|\n|a|1|\n|b|2|\n|**Total**|**3**|"],
    ["a title with a comma", "Sales, by kind, 2024\nk,n\na,1\nb,2"],
    ["spaces", 'k, n\n"a", 1\nb , 2'],
    ["a box", "┌───┬───┐\n│ k │ n │\n├───┼───┤\n│ a │ 1 │\n│ b │ 2 │\n└───┴───┘\n"],
  ])("with %s gives its rows", async (_, text) => {
    expect(await answer(text, ".")).toEqual(rows);
  });

  test.each([
    [
      'n, city\n1, "Paris, FR"\n2, Rome',
      [
        { n: 1, city: "Paris, FR" },
        { n: 2, city: "Rome" },
      ],
    ],
    [
      "Ann,10\nBob,20\nCy,5",
      [
        ["Ann", 10],
        ["Bob", 20],
        ["Cy", 5],
      ].map(([a, b]) => ({ "column 1": a, "column 2": b })),
    ],
    [
      "name,\na,10\nb,20",
      [
        { name: "a", "column 2": 10 },
        { name: "b", "column 2": 20 },
      ],
    ],
    ["n\n1,5\n2,5", [{ n: 1.5 }, { n: 2.5 }]],
    [
      "k,2023,2024\na,1,2\nb,3,4",
      [
        { k: "a", 2023: 1, 2024: 2 },
        { k: "b", 2023: 3, 2024: 4 },
      ],
    ],
    [
      "k,Jan,\n,in,out\na,1,2\nb,3,4",
      [
        { k: "a", "Jan in": 1, "Jan out": 2 },
        { k: "b", "Jan in": 3, "Jan out": 4 },
      ],
    ],
    ["k,n\na,1\nb,2\nTotal,9", [...rows, { k: "Total", n: 9 }]],
    [
      'k\tn\n"a\t1\nb"\t2',
      [
        { k: '"a', n: 1 },
        { k: 'b"', n: 2 },
      ],
    ],
    ['k,n\n"```json\n[1,2]\n```",1\nb,2', [{ k: "```json\n[1,2]\n```", n: 1 }, rows[1]]],
    ["|k|n|\n|-|-|\n|a|1|\n|b|", [rows[0], { k: "b", n: null }]],
    [
      " k | n\n---+---\n a+| 1\n z | \n   | \n(2 rows)\n",
      [
        { k: "a\nz", n: 1 },
        { k: "", n: null },
      ],
    ],
    [" count\n-------\n    12\n(1 row)\n", [{ count: 12 }]],
    [
      "LAST SEEN   TYPE\n5m   Normal\n12m   Warning",
      [
        { "LAST SEEN": "5m", TYPE: "Normal" },
        { "LAST SEEN": "12m", TYPE: "Warning" },
      ].slice(0, 2),
    ],
    [
      "NAME       N\n東京都     1\nParis      2",
      [
        { NAME: "東京都", N: 1 },
        { NAME: "Paris", N: 2 },
      ],
    ],
    ["|k|n|\n|-|-|\n|a|1|\n\n|x|y|\n|-|-|\n|b|2|", [[rows[0]], [{ x: "b", y: 2 }]]],
    [
      "NAME   N\na      1\nb      2\n\nKIND    M\nc       3",
      [
        [
          { NAME: "a", N: 1 },
          { NAME: "b", N: 2 },
        ],
        [{ KIND: "c", M: 3 }],
      ],
    ],
  ])("%j", async (text, value) => {
    expect(await answer(text, ".", text.startsWith("LAST") ? { read_as: "table" } : {})).toEqual(
      value,
    );
  });

  test.each([
    "name,salary,bonus\nAnn,unknown,none\nBob,5,1\nCy,7,2",
    "room,guests\nLobby,\n101,2\n102,3",
    "k,n,err\na,1,0\nb,2,0\nTotal,50,0",
    'id,"Are you ok, today!"\n1,yes\n2,no\n3,no',
  ])("%j has three rows", async (text) => {
    expect(await answer(text, "length", { read_as: "data" })).toBe(3);
  });

  test("of rounded amounts still has its total set apart", async () => {
    expect(await answer("k,n\na,1.33\nb,2.33\nTotal,3.67", "length")).toBe(2);
  });

  test("whose header has two lines above a column of ids joins them", async () => {
    const text = "Details,,Values,\nid,name,amount,tax\n1,Ann,10,1\n2,Bob,20,2";
    expect(await answer(text, 'map(."Values amount")')).toEqual([10, 20]);
  });

  test("says what it set apart", async () => {
    expect((await ask("k,n\na,1\nb,2\nTotal,3", "length")).notes).toContain('"Total, 3"');
  });

  test("that disagrees with its own count is refused", async () => {
    const { error } = await ask(" k | n\n---+---\n a | 1\n(2 rows)\n", "length");
    expect(error.message).toContain("it counts 2 rows, and 1 stand above it");
  });
});

describe("jq", () => {
  const csv = "k,N\napples,1\nbananas,2\n";

  test("gets the data, and the text if it fails on that or is asked to", async () => {
    expect(await answer(csv, "length")).toBe(2);
    expect(await answer({ content: csv }, "map(.N) | add")).toBe(3);
    expect(await answer({ content: csv }, ".content | length")).toBe(csv.length);
    expect(await answer(csv, "length", { read_as: "text" })).toBe(csv.length);
    expect(await ask(csv, 'split("\\n") | length')).toEqual({
      value: 4,
      notes: expect.stringContaining("failed on 2 rows of CSV, so it was run on the text"),
    });
  });

  test("does not count the characters of damaged data", async () => {
    const torn = "k,n\na,1\nb,2\nc,3\nd,4,5\n";
    expect((await ask(torn, "length")).error.message).toContain("line 5");
    expect(await answer(torn, 'split("\\n") | length')).toBe(6);
  });

  test("is told the near miss, the keys and the path of the rows", async () => {
    expect((await ask(csv, "map(.n) | add")).error.message).toContain("Did you mean .N?");
    const page = { total: 2, items: [{ id: 1 }, { id: 2 }] };
    expect((await ask(page, "map(.id)")).error.message).toContain(
      "The filter's input is one object (keys: total, items). Reach its 2 rows (keys: id) as .items[].",
    );
    expect((await ask(page, ".items | map(.price) | add")).error.message).toContain(".price");
  });

  test.each([
    ["map(.n?)", [null, null]],
    ["map(.n // 0)", [0, 0]],
    ["map({n: .N}) | map(.n)", [1, 2]],
    ["map(.n = 5 | .n)", [5, 5]],
    ["map(select(.failure))", []],
    [".[0] | to_entries | map(.key)", ["k", "N"]],
  ])("may read a field that the input lacks in %s", async (filter, value) => {
    expect(await answer(csv, filter)).toEqual(value);
  });

  test("is told why a text with a NUL after each character cannot be searched", async () => {
    const { notes } = await ask(
      Buffer.from("error: no disk", "utf16le").toString(),
      'test("error")',
    );
    expect(notes).toContain("UTF-16");
  });

  test("refuses to compute on amounts and dates that JSON holds as strings", async () => {
    const rows = [
      { n: "10.50", day: "7/28/2025", ts: "1700000002.10" },
      { n: "9.5", day: "12/1/2025", ts: "1700000001.20" },
    ];
    for (const filter of ["map(.n) | add", "map(select(.n > 100))", "max_by(.n)", "max_by(.day)"]) {
      expect((await ask(rows, filter)).error.message, filter).toContain("Convert it first");
    }
    expect(await answer(rows, "map(.n | tonumber) | add")).toBe(20);
    expect(await answer(rows, 'min_by(.ts) | .n + "!"')).toBe("9.5!");
  });

  test("is not told that JSON is broken when a document follows it", async () => {
    const text = `{"id":"d1"}\n${"## Part\n\nTurn the valve slowly.\n".repeat(100)}`;
    expect(await answer(text, "length")).toBe(text.length);
  });

  test.each([
    "INFO   Starting server\nWARN   Low disk\nERROR  Failed to bind",
    "ERROR: a\nINFO: b\nINFO: c\nINFO: d",
    "error: a\nerror: b\nwarning: c",
    "build:\n\tgcc a.c\ntest:\n\t./a.out",
    '<div className="a"><b>{name}</b></div>',
    "<template>\n<p>{{ a }}</p>\n</template>",
    "Meeting on May 3, 2025\nLunch on June 4, 2025\nParty on July 9, 2026",
    "<template>\n  <div>{{ a }}</div>\n</template>\n<script>\nlet a = 1;\n</script>\n",
    "1\timport os\n2\timport sys\n3\timport re",
  ])("gets %j as a string", async (text) => {
    expect(await answer(text, ".")).toBe(text);
  });

  test("gets what a map or a set holds", async () => {
    const data = { names: new Map([["a", new Set([1])]]), pairs: new Map([[{}, 1]]) };
    expect(await answer(data, ".")).toEqual({ names: { a: [1] }, pairs: [[{}, 1]] });
  });
});

describe("what no filter changed is printed as it was written", () => {
  const printed = async (text, jq_filter, output_format = "json") =>
    (await filterOutput(text, { jq_filter, output_format })).content[0].text;
  const json = '[{"500":1.10,"404":12345678901234567.89,"a":-0}]';

  test.each([".", "map(.)", "map(select(.a == 0))", "sort_by(.a)", "walk(.)"])(
    "by %s",
    async (filter) => {
      expect(await printed(json, filter)).toBe(json);
    },
  );

  test.each([
    ["tsv", "500\t404\ta\n1.10\t12345678901234567.89\t-0"],
    ["toon", '[1]{"500","404",a}:\n  1.10,12345678901234567.89,-0'],
  ])("in %s", async (format, text) => {
    expect(await printed(json, ".", format)).toBe(text);
  });

  test.each([
    "|k|500|404|\n|-|-|-|\n|a|1.10|1772440956.424740|",
    "- k: a\n  500: 1.10\n  404: 1772440956.424740\n",
    "[{'k': 'a', 500: Decimal('1.10'), 404: 1772440956.424740}]",
  ])("from %j", async (text) => {
    expect(await printed(text, "first")).toBe('{"k":"a","500":1.10,"404":1772440956.424740}');
  });

  test("and is still a number, while text that looks like one is left alone", async () => {
    const text = '[1.10, 1.1, 2.50, "~:1", "a 1.10]", {"~:2": 0}]';
    expect(await printed(text, ".[:3] | [add, (group_by(.) | length), max]")).toBe("[4.7,2,2.50]");
    expect(await printed(text, ".[3:]")).toBe('["~:1","a 1.10]",{"~:2":0}]');
  });
});

describe("other kinds of data", () => {
  test.each([
    ["build steps:\n  - a\ngröße: 1\nb: 2", { "build steps": ["a"], größe: 1, b: 2 }],
    ["a: +4420712345\rb: .inf\r", { a: "+4420712345", b: Number.MAX_VALUE }],
    [
      "a: !Ref x\nb: !If [1]\nc: !T {d: 1}\ne: !!binary aGk=",
      { a: { "!Ref": "x" }, b: { "!If": [1] }, c: { "!T": { d: 1 } }, e: "aGk=" },
    ],
    [
      "[{'n': Decimal('9.0000000000000000'), 'ok': np.False_, 'at': NaT}]",
      [{ n: 9, ok: false, at: null }],
    ],
    ["[('a', array([1], dtype=int32))]", [["a", "array([1], dtype=int32)"]]],
    [
      "[(datetime.datetime(2025, 9, 1, 1, 0, tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=68400))), " +
        "datetime.datetime(2025, 10, 1, 1, 0, tzinfo=zoneinfo.ZoneInfo(key='Europe/Paris')), " +
        "Timestamp('2025-01-01 01:00:00+0100', tz='CET'))]",
      [["2025-09-01T06:00:00Z", "2025-09-30T23:00:00Z", "2025-01-01T00:00:00Z"]],
    ],
    [
      'title = "x"\n[[bin]]\nn = 1\nat = 1979-05-27\n',
      { title: "x", bin: [{ n: 1, at: "1979-05-27" }] },
    ],
    [
      '<r id="1"><s><c ms="1.50"/><c ms="2"><id>a</id></c></s><s><c ms="3">x &amp; <b>y</b></c></s><id>z</id></r>',
      {
        r: {
          "@id": 1,
          s: [
            { c: [{ ms: 1.5 }, { ms: 2, id: "a" }] },
            { c: [{ ms: 3, b: "y", "#text": "x & y" }] },
          ],
          id: "z",
        },
      },
    ],
    [
      '<?xml version="1.0"?>\n<!DOCTYPE r [<!ENTITY a "aaa"><!ENTITY b SYSTEM "secret.txt">]>\n<r><x>&a;&b;</x><y><![CDATA[<z>]]></y></r>',
      { r: { x: "&a;&b;", y: "<z>" } },
    ],
  ])("%j", async (text, value) => {
    expect(await answer(text, ".")).toEqual(value);
  });

  test.each([
    ['<?xml version="1.0"?>\n<r>\n<a>1</a>\n<a>2', "xml", "<a> is not closed"],
    ["<a>".repeat(100), "xml", "deeper than the limit"],
    ["a = 1\nb = \n", "toml", "TOML cannot be read at line 2"],
  ])("damage in %j is named", async (text, read_as, reason) => {
    expect((await ask(text, "length", { read_as })).error.message).toContain(reason);
  });

  const page = `<!doctype html><html><head><title>Shop</title><style>p{}</style></head><body>
    <h1>Prices</h1><script>track()</script><p>See <a href="/all">all
    of them</a>.</p><ul><li>One<li><p>Two</ul><pre>a  b</pre>
    <table><tr><th>Item<th>Price<tr><td rowspan=2>Tea<td>$1,200<tr><td>$3</table></body></html>`;

  test("HTML is read as markdown", async () => {
    const { content } = await filterOutput(page, { read_as: "html" });
    expect(content[0].text).toBe(
      "# Prices\n\nSee all of them.\n\n- One\n- Two\n\n```\na  b\n```\n\n| Item | Price |\n| - | - |\n| Tea | $1,200 |\n|  | $3 |",
    );
  });

  test("what stands beside a number in a cell does not become its digits", async () => {
    const cells = [
      '10<sup class="reference">1</sup>',
      '<i style="display:none">7</i>10',
      "5<br>600",
      "10<sup>2</sup>",
    ];
    const table = `<table><tr><th>a<th>b<th>c<th>d<tr><td>${cells.join("<td>")}</table>`;
    expect(await answer(table, ".tables[0][0]")).toEqual({ a: 10, b: 10, c: "5 / 600", d: "10^2" });
  });

  test("a filter on HTML gets its title, typed tables and links", async () => {
    expect(await answer(page, "del(.text)")).toEqual({
      title: "Shop",
      tables: [
        [
          { Item: "Tea", Price: 1200 },
          { Item: "Tea", Price: 3 },
        ],
      ],
      links: [{ text: "all of them", href: "/all" }],
    });
  });
});
