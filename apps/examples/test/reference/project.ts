// The small project in which the reference's examples run.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../../../../test/helpers.js";

const FILES = {
  "src/cart.js":
    "export function totalPrice(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n",
  "src/checkout.js":
    'import { totalPrice } from "./cart.js";\n\nexport const charge = (card, cart) => card.pay(totalPrice(cart));\n',
  "NOTES.md": "#  Notes\n\nPrices are in cents.\n",
  "sluice.config.json": '{"commit":{"checks":{"type_check":["node","--check","src/cart.js"]}}}\n',
};

const CALLS = [
  ["Read", { file_path: "/shop/src/cart.js" }, "export function totalPrice…"],
  ["Edit", { file_path: "/shop/src/cart.js" }, "The file was updated."],
  ["Bash", { command: "pytest" }, "bash: pytest: command not found", true],
  ["Bash", { command: "npm test" }, "12 passed"],
];

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function transcript() {
  const records = [
    { type: "user", message: { content: "Fix the rounding of prices" } },
    ...CALLS.flatMap(([name, input, content, is_error], n) => [
      {
        type: "assistant",
        message: { content: [{ type: "tool_use", id: `call${n}`, name, input }] },
      },
      {
        type: "user",
        message: { content: [{ type: "tool_result", tool_use_id: `call${n}`, content, is_error }] },
      },
    ]),
  ];
  const stamped = records.map((record, n) => ({
    ...record,
    uuid: `u${n}`,
    timestamp: `2026-03-01T10:0${n}:00.000Z`,
  }));
  return stamped.map((record) => JSON.stringify(record)).join("\n");
}

export function makeProject() {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(FILES)) write(join(root, name), text);
  const slug = root.replace(/[^A-Za-z\d]/g, "-");
  write(join(process.env.CLAUDE_CONFIG_DIR, "projects", slug, "s1.jsonl"), transcript());

  const git = (...args) => execFileSync("git", args, { cwd: root, stdio: "ignore" });
  git("init", "--initial-branch", "main");
  git("config", "user.name", "Example");
  git("config", "user.email", "example@example.com");
  git("add", "src", "sluice.config.json");
  return root;
}
