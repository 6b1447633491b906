// The least that any proxy does: it starts the server, and copies bytes both ways.
import { spawn } from "node:child_process";

const server = spawn(process.execPath, process.argv.slice(2), {
  stdio: ["pipe", "pipe", "ignore"],
});
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);
