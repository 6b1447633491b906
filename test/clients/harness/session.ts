// Runs a client app against a model that follows a script, and keeps what that model was told.
import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { type Fields, fieldsOf, tryParse } from "../../../packages/internal/src/json/index.js";
import type { App, Move, Place } from "./apps.js";

const TIME_LIMIT_MS = 240_000;

interface Told {
  text: string;
  isError: boolean;
}

/** It yields a call and is told the result, or yields a text to end the model's turn. */
export type Script = () =>
  | Generator<Move | string, void, Told>
  | AsyncGenerator<Move | string, void, Told>;

export interface SessionOptions {
  prompt?: string;
  /** Goes on with the app's last session. */
  continues?: boolean;
  env?: Record<string, string>;
  /** In place of a prompt: arguments that make the app read its stdin, and what to type there. */
  interactive?: { args: string[]; type: (app: ChildProcess) => void };
}

export interface Session {
  /** The app's stdout and stderr. */
  output: string;
  /** Every request for a turn of the model. */
  requests: Fields[];
  /** False if the app stopped before the script's end. */
  finished: boolean;
}

/** The variables that keep every program inside a scratch home. */
export function scratchEnvironment(home: string): Record<string, string> {
  mkdirSync(join(home, "tmp"), { recursive: true });
  return {
    PATH: process.env.PATH ?? "",
    HOME: home,
    TMPDIR: join(home, "tmp"),
    XDG_CONFIG_HOME: join(home, ".config"),
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    GEMINI_CLI_HOME: home,
    SLUICE_HOME: join(home, "sluice"),
  };
}

/** A program that `test/clients/isolated` installed. It is refused wherever a network can be reached. */
export function installedProgram(path: string): string {
  const { SLUICE_CLIENTS } = process.env;
  const isIsolated = Object.keys(networkInterfaces()).every((name) => name === "lo");
  if (!SLUICE_CLIENTS || !isIsolated) throw new Error("Run this with npm run test:clients.");
  return join(SLUICE_CLIENTS, path);
}

/** Rejects with whatever the script throws, so that a script can hold assertions. */
export async function runSession(
  app: App,
  place: Place,
  script: Script,
  { prompt = "Go.", continues = false, env, interactive }: SessionOptions = {},
): Promise<Session> {
  const program = installedProgram(app.program);
  const session: Session = { output: "", requests: [], finished: false };
  const moves = script();
  const errors: unknown[] = [];
  let lastId = "";

  async function play(body: Fields): Promise<Fields[]> {
    session.requests.push(body);
    const { done, value } = await moves.next(
      app.api.resultOf(body, lastId) ?? { text: "", isError: true },
    );
    session.finished = Boolean(done) && errors.length === 0;
    if (!value || typeof value === "string") return app.api.stream(value ?? "Done.");
    lastId = `toolu_${randomUUID().replaceAll("-", "")}`;
    return app.api.stream({ ...value, id: lastId });
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = fieldsOf(tryParse(await readText(request)));
    const path = request.url ?? "";
    const isTurn = app.api.isTurn(path, body);
    if (!isTurn && !body.stream && !path.includes(":stream")) {
      response.writeHead(200, { "content-type": "application/json" });
      return void response.end(JSON.stringify(app.api.plainReply));
    }
    const giveUp = (error: unknown): Fields[] => {
      errors.push(error);
      return app.api.stream("The script failed.");
    };
    const events = isTurn ? await play(body).catch(giveUp) : app.api.stream("A title");
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      const name = typeof event.type === "string" ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  const model = createServer((request, response) => void answer(request, response));
  await once(model.listen(0, "127.0.0.1"), "listening");
  const start = app.setUp(place, `http://127.0.0.1:${String(fieldsOf(model.address()).port)}`);
  const child = spawn(
    program,
    [...start.args, ...(interactive?.args ?? app.prompt(prompt, continues))],
    {
      cwd: place.project,
      env: { ...scratchEnvironment(place.home), ...start.env, ...env },
      timeout: TIME_LIMIT_MS,
    },
  );
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      session.output += chunk;
    });
  }
  if (interactive) interactive.type(child);
  else child.stdin.end();
  await once(child, "exit").finally(() => model.close().closeAllConnections());
  if (errors.length > 0) throw errors[0];
  return session;
}
