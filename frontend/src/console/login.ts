import { useEffect, useRef, useState } from "preact/hooks";
import { request, setLocked, token } from "../engine";

const CHECK_MILLISECONDS = 3000;

/** Follows this browser's login and its PIN, which another tab or a command can end. */
export function useLogin() {
  const [isIn, setIsIn] = useState(Boolean(token()));
  const [isLocked, setIsLocked] = useState(false);
  const [hasPin, setHasPin] = useState(false);
  const locksAt = useRef(Number.POSITIVE_INFINITY);
  const lastCheck = useRef(0);

  async function check() {
    if (!token()) return setIsIn(false);
    // This holds even while the engine is down.
    if (Date.now() >= locksAt.current) setLocked(true);
    if (document.hidden) return;
    const mine = ++lastCheck.current;
    const state = await request("/api/login")
      .then((response) => response.json())
      .catch(() => null);
    if (!state || mine !== lastCheck.current) return;
    const seconds: number | null = state.seconds_unlocked;
    locksAt.current = Date.now() + 1000 * (seconds ?? Number.POSITIVE_INFINITY);
    setHasPin(seconds !== null);
    setLocked(seconds === 0);
  }

  useEffect(() => {
    if (!isIn) return;
    const stop = new AbortController();
    const options = { signal: stop.signal };
    addEventListener("logged-out", () => setIsIn(false), options);
    addEventListener("locked", () => setIsLocked(true), options);
    addEventListener("unlocked", () => setIsLocked(false), options);
    addEventListener("storage", check, options);
    document.addEventListener("visibilitychange", check, options);
    const timer = setInterval(check, CHECK_MILLISECONDS);
    void check();
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [isIn]);

  async function unlock(pin: string) {
    await request("/api/unlock", { method: "POST", body: JSON.stringify({ pin }) });
    await check();
  }

  function lock() {
    lastCheck.current++;
    locksAt.current = 0;
    setLocked(true);
    request("/api/lock", { method: "POST" }).catch(() => {});
  }

  return { isIn, isLocked, hasPin, unlock, lock };
}
