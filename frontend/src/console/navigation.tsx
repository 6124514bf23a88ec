import { useEffect, useRef, useState } from "preact/hooks";
import { logOut } from "../engine";
import { Icon, isIconName } from "./icon";
import { PAGES, type Page } from "./pages";

const THEMES = ["auto", "light", "dark"];

/** A rail on a desk, and a menu on a phone. */
export function Navigation(props: { page: Page; waiting: number; lock?: () => void }) {
  const { page, waiting, lock } = props;
  const [theme, setTheme] = useState(localStorage.getItem("theme") ?? "auto");
  const [isOpen, setIsOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    localStorage.setItem("theme", theme);
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? "auto";

  function close() {
    setIsOpen(false);
    opener.current?.focus();
  }
  return (
    <nav
      aria-label="Pages"
      class={isOpen ? "open" : ""}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <img src="/static/icon.svg" alt="Hexflow" width="36" height="36" />
      <strong aria-hidden="true">{page.title}</strong>
      <button
        type="button"
        ref={opener}
        class="icon-button menu"
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
      >
        <Icon name={isOpen ? "close" : "menu"} />
      </button>
      <div class="shell-pages">
        {PAGES.map(({ path, title }) => (
          <a
            key={path}
            href={`#/${path}`}
            aria-current={path === page.path ? "page" : undefined}
            onClick={() => setIsOpen(false)}
          >
            <Icon name={isIconName(path) ? path : "page"} />
            {title}
            {path === "chat" && waiting > 0 && <b class="problem">● Reminder</b>}
          </a>
        ))}
        <button type="button" class="theme" onClick={() => setTheme(next)}>
          <Icon name="theme" />
          Theme: {theme}
        </button>
        {lock && (
          <button type="button" onClick={lock}>
            <Icon name="lock" />
            Lock
          </button>
        )}
        <button type="button" onClick={logOut}>
          <Icon name="leave" />
          Log out
        </button>
      </div>
    </nav>
  );
}
