// A field whose text is kept from each keystroke until the server has taken it.
import type { JSX } from "preact";
import { messageOf, post } from "../api.js";
import { isUnsaved, redrawUsersOf, store, stored, useStored } from "../stored.js";

interface Progress {
  isSending?: boolean;
  error?: string;
}

interface Writing extends Progress {
  key: string;
  text: string;
  isBlank: boolean;
  /** Resolves to whether it was sent and nothing is left in the field. */
  send: (path: string, body: object) => Promise<boolean>;
}

// A request outlasts its field if the person looks at something else meanwhile.
const progress = new Map<string, Progress>();

export function useWriting(key: string): Writing {
  const text = useStored(key, "");
  const report = (state: Progress): void => {
    progress.set(key, state);
    redrawUsersOf(key);
  };
  const send = async (path: string, body: object): Promise<boolean> => {
    if (progress.get(key)?.isSending) return false;
    report({ isSending: true });
    try {
      await post(path, body);
      // What was typed while the request was under way has not been sent, and stays.
      const now = stored(key, "");
      const rest = now.startsWith(text) ? now.slice(text.length).trimStart() : now;
      store(key, rest);
      report({});
      return rest === "";
    } catch (error) {
      report({ error: `Sending failed. ${messageOf(error)}` });
      return false;
    }
  };
  return { key, text, isBlank: text.trim() === "", ...progress.get(key), send };
}

interface Props {
  writing: Writing;
  id?: string;
  label: string;
  rows: number;
  onSend: () => void;
  onEscape?: () => void;
}

export function Field({ writing, id, label, rows, onSend, onEscape }: Props): JSX.Element {
  const { key, text, error, isSending } = writing;
  const warning = isUnsaved(key) && "The browser cannot save this text, so keep the tab open.";
  return (
    <>
      <textarea
        id={id}
        aria-label={label}
        placeholder={`${label}, in Markdown`}
        rows={rows}
        value={text}
        onInput={(event) => store(key, event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onSend();
          if (event.key !== "Escape" || event.isComposing) return;
          event.currentTarget.blur();
          onEscape?.();
        }}
      />
      {(error || warning) && (
        <p class="error" role="alert">
          {error || warning}
        </p>
      )}
      {isSending && (
        <span class="sending" role="status">
          Sending…
        </span>
      )}
    </>
  );
}
