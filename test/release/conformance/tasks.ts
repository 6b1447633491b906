// The tools that the scenarios of the tasks extension call by name.
import { setTimeout as sleep } from "node:timers/promises";
import {
  acceptedContent,
  type CallToolResult,
  INTERNAL_ERROR,
  inputRequired,
  type McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import {
  declaresTasksExtension,
  InMemoryTaskStore,
  type TaskHandle,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { ABOUT, CONFIRM, NAME, says } from "./tools.js";

type Work = (task: TaskHandle) => Promise<CallToolResult>;

const JOBS: Record<string, Work> = {
  failing_job: async () => ({ ...says("The job failed."), isError: true }),
  protocol_error_job: () => Promise.reject(new Error("The job broke.")),
  confirm_delete: async (task) => says(JSON.stringify(await task.requireInput({ ok: CONFIRM }))),
  multi_input: async (task) =>
    says(JSON.stringify(await task.requireInput({ name: NAME, ok: CONFIRM }))),
};

const store = new InMemoryTaskStore();
export const TASKS = new TasksExtension(store, { defaultPollIntervalMs: 50 });

async function start(context: ServerContext, work: Work): Promise<CallToolResult> {
  const created = await TASKS.create(context);
  const task = store.handle(created.taskId);
  void work(task).then(
    (result) => task.complete(result),
    (error: unknown) => task.fail({ code: INTERNAL_ERROR, message: String(error) }),
  );
  return created;
}

export function addTasks(server: McpServer): void {
  for (const [name, work] of Object.entries(JOBS)) {
    server.registerTool(name, ABOUT, (context) => start(context, work));
  }
  server.registerTool(
    "greet",
    { ...ABOUT, inputSchema: z.object({ name: z.string() }) },
    ({ name }) => says(`Hello, ${name}!`),
  );
  server.registerTool(
    "slow_compute",
    { ...ABOUT, inputSchema: z.object({ seconds: z.number() }) },
    ({ seconds }, context) => {
      const work = ({ signal }: { signal: AbortSignal }) =>
        sleep(seconds * 1000, says("Computed."), { signal });
      return declaresTasksExtension(context) ? start(context, work) : work(context.mcpReq);
    },
  );
  server.registerTool("test_tool_with_task", ABOUT, (context) => {
    const given = acceptedContent(context.mcpReq.inputResponses, "user_name");
    if (!given) return inputRequired({ inputRequests: { user_name: NAME } });
    return start(context, async () => says(JSON.stringify(given)));
  });
}
