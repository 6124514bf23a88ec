import { useEffect, useState } from "preact/hooks";

const PAUSE_MILLISECONDS = 2000;

/** The latest that `fetched` gave, for as long as `isWanted`. A failure changes nothing. */
export function usePolled<T>(fetched: () => Promise<T>, isWanted: boolean): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let isOn = isWanted;
    async function poll() {
      while (isOn) {
        await fetched().then((latest) => isOn && setValue(latest), String);
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      }
    }
    setValue(undefined);
    void poll();
    return () => {
      isOn = false;
    };
  }, [isWanted]);
  return value;
}

export function useIsSeen(): boolean {
  const [isSeen, setIsSeen] = useState(!document.hidden);
  useEffect(() => {
    const note = () => setIsSeen(!document.hidden);
    document.addEventListener("visibilitychange", note);
    note();
    return () => document.removeEventListener("visibilitychange", note);
  }, []);
  return isSeen;
}
