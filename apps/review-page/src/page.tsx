import { type JSX, render } from "preact";
import { useConnection } from "./api.js";
import { Item } from "./item.js";
import { KeyHelp, onKey } from "./keys.js";
import { QueuePanel } from "./queue.js";
import { useRoute } from "./route.js";

function App(): JSX.Element {
  const route = useRoute();
  return (
    <div class={route.id ? "app has-item" : "app"}>
      <Connection />
      <QueuePanel current={route.id} />
      {route.id ? (
        <Item key={route.id} route={route} />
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

function Connection(): JSX.Element {
  const problem = useConnection();
  return (
    <p class="offline" role="alert" hidden={!problem}>
      {problem}
    </p>
  );
}

// The browser would go back by pixels, before the diff is there to be scrolled.
history.scrollRestoration = "manual";
document.addEventListener("keydown", onKey);
render(<App />, document.body);
