import type { News } from "@mcp-sluice/tools-review/private";
import { useEffect, useState } from "preact/hooks";

const POLL_MS = 700;
const SLOW_MS = 2500;
const READ_TIMEOUT_MS = 30_000;
const UNREACHABLE =
  "The server does not answer. If you stopped it, run sluice review ui again, and this page carries on.";

// Any event in the database may change what is shown, so each makes every part load again.
const news = new EventTarget();
const underWay = new Set<{ since: number }>();

export function loadAgain(): void {
  news.dispatchEvent(new Event("news"));
}

async function request<Data>(path: string, init: RequestInit): Promise<Data> {
  const entry = { since: Date.now() };
  underWay.add(entry);
  try {
    const response = await fetch(`api/${path}`, init).catch(() => {
      throw new Error(init.signal?.aborted ? "The server took too long to answer." : UNREACHABLE);
    });
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    if (!isJson) throw new Error((await response.text()) || `Error ${response.status}.`);
    const body = await response.json();
    if (!response.ok) throw new Error(body.error.message);
    return body;
  } finally {
    underWay.delete(entry);
  }
}

function get<Data>(path: string): Promise<Data> {
  return request(path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
}

/** It has no time limit, since giving up would leave open whether the server took it. */
export async function post(path: string, body: object): Promise<void> {
  await request(path, { method: "POST", body: JSON.stringify(body) });
  loadAgain();
}

export function pathWith(path: string, options: object): string {
  return `${path}?with=${encodeURIComponent(JSON.stringify(options))}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Watches for events, and returns what is wrong while the server is slow or out of reach. */
export function useConnection(): string | undefined {
  const [problem, setProblem] = useState<string>();
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    let seen: number | undefined;
    let timer = 0;
    const poll = async (): Promise<void> => {
      try {
        const { cursor } = await get<News>("news");
        if (cursor !== seen) loadAgain();
        seen = cursor;
        setProblem(undefined);
      } catch (error) {
        seen = undefined;
        setProblem(messageOf(error));
      }
      timer = window.setTimeout(() => void poll(), POLL_MS);
    };
    void poll();
    const watch = window.setInterval(
      () => setSlow([...underWay].some(({ since }) => Date.now() - since > SLOW_MS)),
      POLL_MS,
    );
    return () => {
      clearTimeout(timer);
      clearInterval(watch);
    };
  }, []);
  return problem ?? (isSlow ? "The server is slow to answer. Still waiting…" : undefined);
}

interface Live<Data> {
  /** The latest answer for this very path. */
  data?: Data;
  /** The latest answer for any path, for what may stay on show while another loads. */
  last?: Data;
  error?: string;
}

export function useLive<Data>(path: string | undefined): Live<Data> {
  const [answer, setAnswer] = useState<{ path: string; data: Data }>();
  const [failure, setFailure] = useState<{ path: string; error: string }>();
  useEffect(() => {
    if (path === undefined) return undefined;
    let [isWanted, isBusy, isStale] = [true, false, false];
    // One request runs at a time, so that a stream of events cannot keep an answer from showing.
    const load = async (): Promise<void> => {
      isStale = isBusy;
      if (isBusy) return;
      isBusy = true;
      try {
        const next = { path, data: await get<Data>(path) };
        if (!isWanted) return;
        // An event about other work changes nothing here, and a large diff is slow to draw again.
        setAnswer((old) => (JSON.stringify(old) === JSON.stringify(next) ? old : next));
        setFailure(undefined);
      } catch (error) {
        if (isWanted) setFailure({ path, error: messageOf(error) });
      }
      isBusy = false;
      if (isStale && isWanted) await load();
    };
    const start = (): void => void load();
    start();
    news.addEventListener("news", start);
    return () => {
      isWanted = false;
      news.removeEventListener("news", start);
      setFailure(undefined);
    };
  }, [path]);
  return {
    data: answer?.path === path ? answer?.data : undefined,
    last: answer?.data,
    error: failure?.path === path ? failure?.error : undefined,
  };
}
