import type { Judgement, News } from "@mcp-sluice/tools-review/private";
import { useEffect, useState } from "preact/hooks";

const POLL_MS = 700;
const UNREACHABLE =
  "The server does not answer. If you stopped it, run sluice review ui again and open its new address.";

// Any event in the database may change what is shown, so each makes every part load again.
const news = new EventTarget();

async function request<Data>(path: string, init?: RequestInit): Promise<Data> {
  const response = await fetch(`api/${path}`, init).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  if (!isJson) throw new Error(await response.text());
  const body = await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body;
}

export async function judge(workItemId: string, judgement: Judgement): Promise<void> {
  await request(`items/${workItemId}`, { method: "POST", body: JSON.stringify(judgement) });
  news.dispatchEvent(new Event("news"));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Watches for events, and returns what is wrong while the server cannot be reached. */
export function useConnection(): string | undefined {
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    let seen: number | undefined;
    let timer = 0;
    const poll = async (): Promise<void> => {
      try {
        const { cursor } = await request<News>("news");
        if (cursor !== seen) news.dispatchEvent(new Event("news"));
        seen = cursor;
        setProblem(undefined);
      } catch (error) {
        seen = undefined;
        setProblem(messageOf(error));
      }
      timer = window.setTimeout(() => void poll(), POLL_MS);
    };
    void poll();
    return () => clearTimeout(timer);
  }, []);
  return problem;
}

function isSame(a: object, b: object): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The latest data at a path. What was loaded before stays until something new has come. */
export function useLive<Data>(path: string | undefined): { data?: Data; error?: string } {
  const [state, setState] = useState<{ data?: Data; error?: string }>({});
  useEffect(() => {
    if (path === undefined) {
      setState({});
      return undefined;
    }
    let latest = 0;
    const load = (): void => {
      const turn = ++latest;
      request<Data>(path).then(
        // An event about other work changes nothing here, and a large diff is slow to draw again.
        (data) => turn === latest && setState((old) => (isSame(old, { data }) ? old : { data })),
        (error: unknown) =>
          turn === latest && setState(({ data }) => ({ data, error: messageOf(error) })),
      );
    };
    load();
    news.addEventListener("news", load);
    return () => {
      latest++;
      news.removeEventListener("news", load);
    };
  }, [path]);
  return state;
}
