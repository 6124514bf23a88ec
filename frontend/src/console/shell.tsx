import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../engine";
import { Door } from "./door";
import { useLogin } from "./login";
import { Navigation } from "./navigation";
import { PAGES } from "./pages";
import { PinDialog } from "./pin";
import { useIsSeen, usePolled } from "./polling";

const waitingReminders = async () => (await ask("reminders_waiting", {}))[0];

export function Shell({ problem }: { problem: string }) {
  const [hash, setHash] = useState(location.hash);
  const { isIn, isLocked, hasPin, unlock, lock } = useLogin();
  const heading = useRef<HTMLHeadingElement>(null);
  const [, path, ...rest] = hash.split("/");
  const page = PAGES.find((each) => each.path === path) ?? PAGES[0];
  const shown = useRef(page);
  const isChatSeen = useIsSeen() && page?.path === "chat";
  const waiting = usePolled(waitingReminders, isIn && !isLocked && !isChatSeen) ?? 0;
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  // A tab's storage holds its drafts.
  useEffect(() => (isIn ? undefined : sessionStorage.clear()), [isIn]);
  useLayoutEffect(() => {
    const title = waiting ? `(${waiting}) Reminder` : page?.title;
    document.title = isIn && title ? `${title} · Hexflow` : "Hexflow";
    // No new document loads, so this is how a screen reader learns of the new page.
    if (shown.current !== page) heading.current?.focus();
    shown.current = page;
  }, [page, isIn, waiting]);

  if (!isIn || !page) return <Door problem={problem} />;
  return (
    <div class="shell" data-page={page.path}>
      <Navigation page={page} waiting={waiting} lock={hasPin ? lock : undefined} />
      {isLocked && <PinDialog unlock={unlock} />}
      {/* Hidden and not removed, so that a message or a form that is half written is kept. */}
      <main hidden={isLocked}>
        <h1 ref={heading} tabIndex={-1}>
          {page.title}
        </h1>
        <page.view rest={rest.join("/")} />
      </main>
    </div>
  );
}
