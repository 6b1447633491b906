// The tools of a shop's support desk, in front of its orders API.
import { createSluice, httpError, type Tool, ToolError, type TypedSluice } from "@mcp-sluice/kit";
import { z } from "zod";

const Order = z.object({ id: z.int(), status: z.enum(["open", "cancelled"]), total: z.number() });
const Page = z.object({ orders: z.array(Order), next: z.int().nullable() });

export interface Desk {
  mayCancel: boolean;
  /** Calls the orders API in the caller's name. */
  api: (path: string, init: RequestInit) => Promise<unknown>;
}

export function supportDesk(apiUrl: string): { sluice: TypedSluice<Desk>; tools: Tool<Desk>[] } {
  const sluice = createSluice({
    concurrency: 2,
    incidents: false,
    hideInternalErrors: true,
    context({ auth }): Desk {
      if (!auth) throw new ToolError("UNAUTHENTICATED", "Sign in first.");
      const headers = { "x-user": String(auth.extra?.sub) };
      return {
        mayCancel: auth.scopes.includes("orders:cancel"),
        async api(path, init) {
          const response = await fetch(new URL(path, apiUrl), { ...init, headers });
          if (!response.ok) throw httpError(response, await response.text());
          return response.json();
        },
      };
    },
  });

  const listOrders = sluice.defineTool({
    name: "list_orders",
    description: "List the orders of the signed-in user.",
    effect: "read",
    async *run(_, { context, signal }) {
      for (let page: number | null = 0; page !== null; ) {
        const { orders, next } = Page.parse(await context.api(`/orders?page=${page}`, { signal }));
        yield* orders;
        page = next;
      }
    },
  });

  const getOrder = sluice.defineTool({
    name: "get_order",
    description: "Read one order.",
    effect: "read",
    input: z.object({ id: z.int() }),
    output: Order,
    run: async ({ id }, { context, signal }) =>
      Order.parse(await context.api(`/orders/${id}`, { signal })),
  });

  const cancelOrder = sluice.defineTool({
    name: "cancel_order",
    description: "Cancel an order. The user is asked first.",
    effect: "destroy",
    enabled: ({ context }) => context.mayCancel,
    input: z.object({ id: z.int() }),
    async run({ id }, { context, elicit, signal }) {
      const answer = await elicit({
        message: `Cancel order ${id}? This cannot be undone.`,
        requestedSchema: z.object({ reason: z.string() }),
      });
      if (answer.action !== "accept") return { cancelled: false };
      const body = JSON.stringify({ reason: answer.content.reason });
      await context.api(`/orders/${id}`, { method: "DELETE", body, signal });
      return { cancelled: true };
    },
  });

  return { sluice, tools: [listOrders, getOrder, cancelOrder] };
}
