import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import "./panels.css";

export const when = (time: string | number) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const day = (time: string) => new Date(time).toLocaleDateString([], { dateStyle: "medium" });
export const signed = (value: number) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
export const size = (bytes: number) =>
  bytes >= 1e9
    ? `${(bytes / 1e9).toFixed(1)}\u00a0GB`
    : bytes >= 1e6
      ? `${Math.round(bytes / 1e6)}\u00a0MB`
      : `${Math.ceil(bytes / 1e3)}\u00a0kB`;

export function Card(props: { title: string; children: ComponentChildren }) {
  return (
    <section class="card panel" aria-label={props.title}>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function Entries<T>(props: {
  of: T[];
  empty?: string;
  children: (item: T) => ComponentChildren;
}) {
  const [shown, setShown] = useState(20);
  if (!props.of.length) return props.empty ? <p class="empty">{props.empty}</p> : null;
  return (
    <ul class="entries">
      {props.of.slice(0, shown).map((item, place) => (
        <li key={place}>{props.children(item)}</li>
      ))}
      {props.of.length > shown && (
        <li>
          <button type="button" onClick={() => setShown(shown + 50)}>
            Show more ({props.of.length - shown})
          </button>
        </li>
      )}
    </ul>
  );
}

// These could make code under review read otherwise than it runs.
const UNSEEN = /[\u200b\p{Bidi_Control}]/gu;

export function Code({ text, isDiff }: { text: string; isDiff?: boolean }) {
  const kinds: Record<string, string> = { "+": "added", "-": "removed", "@": "quiet" };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre class="listing" tabIndex={0}>
      {text.split("\n").map((line, place) => (
        <span key={place} class={isDiff ? kinds[place < 2 ? "@" : line.charAt(0)] : undefined}>
          {`${line.replace(UNSEEN, (mark) => `⟨U+${mark.codePointAt(0)?.toString(16)}⟩`)}\n`}
        </span>
      ))}
    </pre>
  );
}

/** Drawings are laid out at their real width, so that their text is never scaled. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(ref.current?.clientWidth ?? 300));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}
