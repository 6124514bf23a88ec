import { useEffect, useState } from "preact/hooks";
import { logOut } from "../engine";
import { useLogin } from "./login";
import { PAGES } from "./pages";
import { PinDialog } from "./pin";

const THEMES = ["auto", "light", "dark"];

export function Shell({ problem }: { problem: string }) {
  const [hash, setHash] = useState(location.hash);
  const { isIn, isLocked, hasPin, unlock, lock } = useLogin();
  const [theme, setTheme] = useState(localStorage.getItem("theme") ?? "auto");
  const [isOpen, setIsOpen] = useState(false);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      setIsOpen(false);
    });
  }, []);
  useEffect(() => {
    localStorage.setItem("theme", theme);
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  const [, path, ...rest] = hash.split("/");
  const page = PAGES.find((each) => each.path === path) ?? PAGES[0];
  if (!isIn || !page) return <Door problem={problem} />;
  document.title = `${page.title} · Hexflow`;
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? "auto";
  return (
    <div class="shell">
      <nav aria-label="Pages" class={isOpen ? "open" : ""}>
        <img src="/static/icon.svg" alt="Hexflow" width="40" height="40" />
        <strong aria-hidden="true">{page.title}</strong>
        <button
          type="button"
          class="menu"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        >
          Menu
        </button>
        {PAGES.map(({ path, title }) => (
          <a key={path} href={`#/${path}`} aria-current={path === page.path ? "page" : undefined}>
            {title}
          </a>
        ))}
        <button type="button" class="theme" onClick={() => setTheme(next)}>
          Theme: {theme}
        </button>
        {hasPin && (
          <button type="button" onClick={lock}>
            Lock
          </button>
        )}
        <button type="button" onClick={logOut}>
          Log out
        </button>
      </nav>
      {isLocked && <PinDialog unlock={unlock} />}
      {/* Hidden and not removed, so that a message or a form that is half written is kept. */}
      <main hidden={isLocked}>
        <h1>{page.title}</h1>
        <page.view rest={rest.join("/")} />
      </main>
    </div>
  );
}

function Door({ problem }: { problem: string }) {
  return (
    <main class="door">
      <img src="/static/icon.svg" alt="" width="96" height="96" />
      <h1>Hexflow</h1>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <p>
        Run <code>hexflow console</code> on her machine. It gives a link that logs this browser in.
      </p>
      {/* An installed app has no address bar, and on iOS it does not share the browser's login. */}
      <input
        aria-label="Login link"
        placeholder="Or paste the link here"
        onInput={(event) => {
          const fragment = event.currentTarget.value.match(/#login=[\w-]{32}/);
          if (fragment) location.hash = fragment[0];
        }}
      />
    </main>
  );
}
