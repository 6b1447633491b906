// A task in a browser, through the built proxy and Playwright's own server.
import { once } from "node:events";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { scratchFolder, tokensOf } from "../../../test/helpers.js";
import { resolveModule, SLUICE, startServer } from "../src/servers.js";

const rows = Array.from(
  { length: 400 },
  (_, n) =>
    `<tr><td>Order ${n}</td><td>${(n * 37) % 500} EUR</td><td><input type="checkbox" aria-label="Pick ${n}"></td>` +
    `<td><button onclick="this.closest('tr').remove()">Delete ${n}</button></td></tr>`,
);
const PAGE = `<!doctype html><title>Orders</title><main><h1>Orders</h1><table>${rows.slice(0, 200).join("")}</table>
<form aria-label="Refund" onsubmit="event.preventDefault(); const ok = this.mail.value.includes('@');
  this.mail.setAttribute('aria-invalid', !ok);
  told.innerHTML = ok ? '<p role=status>Refund sent</p>' : '<p role=alert>Enter a valid address</p>'">
<div id="told"></div><label>Address <input name="mail"></label><button>Send refund</button></form>
<table>${rows.slice(200).join("")}</table></main>`;

test("each snapshot after an action shows what changed, in at most 500 tokens", async () => {
  const site = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(PAGE),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close());
  const program = join(dirname(resolveModule("@playwright/mcp/package.json")), "cli.js");
  const chromium = await which(process.env.SLUICE_CHROMIUM ?? "chromium");
  const flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", chromium];
  const { client, call } = await startServer(
    [SLUICE, "proxy", "--", process.execPath, program, ...flags],
    scratchFolder(),
  );
  onTestFinished(() => client.close());

  const act = async (tool, name, args = {}) => {
    const [line] = await call("browser_snapshot", { grep: `"${name}" .*ref=` });
    const [, target] = new RegExp(`"${name}" .*ref=(\\w+)`).exec(line);
    await call(tool, { element: name, target, ...args });
    const answer = (await call("browser_snapshot")).join("\n");
    expect(tokensOf(answer)).toBeLessThanOrEqual(500);
    return /^Changed since the last result[^]*?(?=^It is )/m.exec(answer)?.[0];
  };

  await call("browser_navigate", { url: `http://127.0.0.1:${site.address().port}/` });
  expect((await call("browser_snapshot")).at(-1)).toContain('form "Refund"');
  expect(await act("browser_click", "Pick 311")).toMatch(/\+\d+\| .*"Pick 311" \[checked\]/);
  expect(await act("browser_click", "Send refund")).toMatch(
    /\+\d+\| .*alert.*Enter a valid address/,
  );
  expect(await act("browser_type", "Address", { text: "a@example.com", submit: true })).toMatch(
    /\+\d+\| .*status.*Refund sent/,
  );
  expect(await act("browser_click", "Delete 7")).toMatch(/-\d+\| .*Order 7"/);
}, 240_000);
