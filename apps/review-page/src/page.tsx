import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useConnection } from "./api.js";
import { Item } from "./item.js";
import { KeyHelp, onKey } from "./keys.js";
import { QueuePanel } from "./queue.js";

const idInAddress = (): string => location.hash.slice(1);

function App(): JSX.Element {
  const [id, setId] = useState(idInAddress);
  const problem = useConnection();
  useEffect(() => window.addEventListener("hashchange", () => setId(idInAddress())), []);
  return (
    <div class={id ? "app has-item" : "app"}>
      {problem && (
        <p class="offline" role="alert">
          {problem}
        </p>
      )}
      <QueuePanel current={id} />
      {id ? (
        <Item key={id} id={id} />
      ) : (
        <main class="empty">
          <h1>Choose work from the queue</h1>
          <p>Once you give a verdict, the work merges only with your approval.</p>
          <KeyHelp />
        </main>
      )}
    </div>
  );
}

document.addEventListener("keydown", onKey);
render(<App />, document.body);
