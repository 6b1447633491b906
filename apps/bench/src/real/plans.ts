// For each question of results/questions.json, in order, the `read_result` calls that follow the
// first answer. A model wrote them. An empty list means that the first answer shows the answer.

export type Plan = Record<string, string | number>[];

const jq = (jq_filter: string): Plan => [{ jq_filter }];
const onData = (jq_filter: string): Plan => [{ read_as: "data", jq_filter }];
const grep = (pattern: string, context = 0): Plan => [{ grep: pattern, context }];
const counted = (condition: string, rows = "."): string =>
  `[${rows}[] | select(${condition})] | length`;

const quakes = (ask: typeof jq): Plan[] => [
  ask(".features | max_by(.properties.mag) | .properties.place"),
  ask(counted(".properties.mag >= 4.5", ".features")),
];
const strikes = (ask: typeof jq, rows = "."): Plan[] => [
  ask(`[${rows}[].cost | tonumber] | add`),
  ask(counted('.damaged and .state == "Texas"', rows)),
  ask(`${rows} | length`),
];
const changelog = (changes: string, released: string): Plan[] => [
  [{ query: changes, max_output_tokens: 500 }],
  grep(`^# ${released} `),
];
const PODS = [
  onData("map(select(any(.status.containerStatuses[]; .ready | not)) | .metadata.name)"),
  onData(
    counted(
      '.metadata.namespace == "prod" and .spec.containers[0].resources.limits.memory == "512Mi"',
    ),
  ),
];
const STATES = [onData(counted('.state == "TX"')), onData("map(.state) | unique | length")];
const REQUESTS = [grep(String.raw`\[[45]\d\d\]`), [{ grep: "/api/", jq_filter: "length" }]];
const FAILED_RUN = [[], [], []];

export const PLANS: Record<string, Plan[]> = {
  "github-job-log.json": FAILED_RUN,
  "ci-log-plain.json": FAILED_RUN,
  "github-failed-jobs.json": [[], []],
  "github-pr-diff.json": [
    [],
    [
      {
        jq_filter: String.raw`split("diff --git ")[] | select(startswith("a/docs/testing.rst")) | [scan("\n\\+[^+]")] | length`,
      },
    ],
    [{ grep: "^diff --git ", jq_filter: "length" }],
  ],
  "github-file-rst.json": [
    grep("^Version 0.12.3", 3),
    jq(String.raw`split("Version 1.0.3")[1] | split("\nVersion ")[0] | [scan("\n-   ")] | length`),
  ],
  "github-file-json.json": quakes(jq),
  "fetch-json-prefixed.json": quakes(onData),
  "blob-resource-csv.json": [
    onData(counted('.weather == "snow"')),
    onData("max_by(.temp_max) | .date"),
  ],
  "fetch-markdown.json": [...changelog("0.5.3", "0.4.2"), []],
  "firecrawl-scrape.json": changelog("0.3.4", "0.2.5"),
  "atlassian-confluence-page.json": changelog("0.6.18", "0.5.7"),
  "fetch-raw-html.json": [grep("FAT"), jq(counted('.State == "KS"', ".tables[0]"))],
  "context7-docs.json": [grep("MAX_CONTENT_LENGTH", 12), grep("MAX_CONTENT_LENGTH", 12)],
  "csv-birdstrikes.json": [
    onData('map(."Cost Total $") | add'),
    onData('group_by(."Origin State") | max_by(length) | .[0]."Origin State"'),
  ],
  "slack-history-csv.json": [
    onData("length"),
    onData("map(.FileCount) | add"),
    onData('map(select(.Text | test("freeze"; "i")) | {UserName, Text})'),
  ],
  "postgres-python-repr.json": strikes(onData),
  "python-repr-plain.json": strikes(onData),
  "supabase-untrusted-rows.json": strikes(onData),
  "dbhub-rows.json": strikes(jq, ".data.rows"),
  "postgres-reference-rows.json": strikes(jq),
  "atlassian-jira-search.json": [
    jq(counted('.priority.name == "Highest" and .status.name != "Done"', ".issues")),
    jq('.issues[] | select(.key == "SHOP-177") | .summary'),
  ],
  "notion-query.json": [
    jq(
      '[.results[].properties | select(.Status.status.name == "Done") | ."Story points".number] | add',
    ),
    jq(
      '.results[].properties | select(.Name.title[0].plain_text | test("Task 73\\\\b")) | ."Due date".date.start',
    ),
  ],
  "k8s-pods-yaml.json": PODS,
  "k8s-yaml-with-structured.json": PODS,
  "k8s-pods-table.json": [
    onData('map(select(.STATUS == "CrashLoopBackOff") | .NAME)'),
    onData(counted('.STATUS == "Running" and .NAMESPACE == "prod"')),
  ],
  "loki-json-lines.json": [
    jq(counted(".line | fromjson | .status >= 500", ".data")),
    jq("[.data[].line | fromjson] | max_by(.duration_ms) | .trace_id"),
  ],
  "loki-logfmt.json": [
    jq(counted('.line | contains("status=503")', ".data")),
    jq('[.data[].line] | max_by(scan("duration_ms=([0-9]+)")[0] | tonumber)'),
  ],
  "sentry-issue-markdown.json": [
    [],
    jq(String.raw`[scan("\\[(\\w+) · (\\d+)ms")] | max_by(.[1] | tonumber) | .[0]`),
  ],
  "python-sdk-list-blocks.json": [jq(counted('.state == "AK"')), jq("max_by(.latitude) | .iata")],
  "python-sdk-blocks-only.json": [jq("map(.precipitation) | add"), jq("max_by(.wind) | .date")],
  "fastmcp-list.json": [jq("max_by(.latitude) | .iata"), jq(counted('.state == "OH"'))],
  "playwright-snapshot.json": [[], grep("Big Sandy", 6)],
  "devtools-snapshot.json": [[], grep("Sky Park", 4)],
  "playwright-evaluate.json": STATES,
  "devtools-evaluate-fenced.json": STATES,
  "playwright-network.json": REQUESTS,
  "devtools-network.json": REQUESTS,
  "figma-tree.json": [grep("Cancel booking", 4), grep("Cancel booking", 4)],
  "figma-yaml.json": [
    onData('..|objects|select(.children[0].text == "Cancel booking") | .fills'),
    onData('..|objects|select(any(.children[]?.children[]?; .text == "Cancel booking")) | .name'),
  ],
};
