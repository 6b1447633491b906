// Stands in for the shop's orders API. It pages, and answers 404 and 429 as a real one does.
import { setTimeout as delay } from "node:timers/promises";
import { Hono } from "hono";

const ORDERS = 3000;
const PAGE_SIZE = 500;
const BUSY_ORDER = 429;
const SLOW_ORDER = 999;

export function mockApi(): Hono {
  const cancelled = new Set<string>();
  const orderOf = (user: string, id: number): object => ({
    id,
    status: cancelled.has(`${user}/${id}`) ? "cancelled" : "open",
    total: user.length * 10 + (id % 7),
  });

  return new Hono()
    .get("/orders", ({ req, json }) => {
      const page = Number(req.query("page"));
      const ids = Array.from({ length: PAGE_SIZE }, (_, index) => page * PAGE_SIZE + index);
      const orders = ids.map((id) => orderOf(req.header("x-user") ?? "", id));
      return json({ orders, next: (page + 1) * PAGE_SIZE < ORDERS ? page + 1 : null });
    })
    .all("/orders/:id", async ({ req, json, text }) => {
      const [user, id] = [req.header("x-user") ?? "", Number(req.param("id"))];
      if (id < 0 || id >= ORDERS) return text(`There is no order ${id}.`, 404);
      if (id === BUSY_ORDER) return text("Too many requests.", 429, { "retry-after": "2" });
      if (id === SLOW_ORDER) {
        await delay(20_000, undefined, { signal: req.raw.signal }).catch(() => {});
      }
      if (req.method === "DELETE") cancelled.add(`${user}/${id}`);
      return json(orderOf(user, id));
    });
}
