// Runs before every test file, so that no test can reach the real home folder.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Tests that install packages keep npm's own settings and cache.
process.env.npm_config_userconfig ??= join(homedir(), ".npmrc");
process.env.npm_config_cache ??= join(homedir(), ".npm");

// History counts by local days, and the tests' times are written for this zone.
process.env.TZ = "UTC";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sluice-test-")));

for (const name of [
  "HOME",
  "USERPROFILE",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "SLUICE_HOME",
  "SLUICE_SCRATCH",
]) {
  process.env[name] = join(scratch, name.toLowerCase());
  mkdirSync(process.env[name]);
}
for (const name of Object.keys(process.env)) {
  if (
    /^(CLAUDE_PROJECT|CLAUDE_CODE|XDG_|(LOCAL)?APPDATA|GIT_|SLUICE_(DATABASE|EMBEDDING|QDRANT|SHEETS|TOKENS))/.test(
      name,
    )
  ) {
    delete process.env[name];
  }
}

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
