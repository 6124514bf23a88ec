// One chat as the page knows it, and how each event of its feed changes that.

import type { TalkOpening } from "../../commands";
import type { LogEvent } from "../../engine";

export interface Attachment {
  id: string;
  name: string;
  kind: "picture" | "text" | "pdf" | "sound";
  size: number;
  width: number;
  height: number;
}

export type Line = LogEvent<{
  text: string;
  source: string;
  reply_id?: string;
  addressed?: boolean;
  origin?: string;
  attachments?: Attachment[];
  doing?: string;
  reason?: string;
  outcome?: string;
  occasion?: string;
  introduction?: string;
  retry?: string;
  continues?: string;
  edited?: boolean;
  guard?: string;
  trace?: { model: string; recalled: unknown[] };
}>;

export interface Talk extends Omit<TalkOpening, "events" | "pending"> {
  events: Line[];
  /** For each reply that is owed, the last word of it: a retry, a part, or a notice. */
  pending: Line[];
  /** What a screen reader is to say. */
  news?: Line;
}

export interface MessageTurn {
  key: string;
  message: Line;
}

export interface ReplyTurn {
  key: string;
  /** Those with words, oldest first. */
  takes: Line[];
  /** The take that counts. There is none while the first is written. */
  shown?: Line;
  /** The newest take, which may have failed. */
  newest?: Line;
  isOwed: boolean;
  pending?: Line;
}

export type Turn = MessageTurn | ReplyTurn;

export const isGreeting = (take: Line) => take.caused_by[0] === "opening";

/** The takes of one reply have this in common. */
const turnOf = (line: Line) =>
  line.data.occasion ? line.id : `reply:${line.caused_by[0] ?? line.id}`;

export function after(talk: Talk, event: Line): Talk {
  const named = (id?: string) => talk.events.find((each) => each.id === id);
  const others = talk.pending.filter((each) => turnOf(each) !== turnOf(event));
  const counting = (take: Line) => {
    const rivals = talk.events.filter(
      (each) => each.type === "reply" && turnOf(each) === turnOf(take),
    );
    return [...talk.counting.filter((id) => !rivals.some((each) => each.id === id)), take.id];
  };
  // What happened while the opening was read comes again after it.
  if (named(event.id)) return talk;
  switch (event.type) {
    case "message": {
      const isOwed = event.data.addressed && event.data.origin === "live";
      const owed = isOwed ? [...talk.owed, event.id] : talk.owed;
      return { ...talk, events: [...talk.events, event], owed };
    }
    case "retry":
      if (talk.events.some(({ data }) => data.retry === event.id)) return talk;
      return { ...talk, owed: [...talk.owed, ...event.caused_by], pending: [...others, event] };
    case "reply.partial":
      return named(event.data.reply_id) ? talk : { ...talk, pending: [...others, event] };
    case "reply.notice":
      if (named(event.data.reply_id)) return talk;
      return { ...talk, pending: [...others, event], news: event };
    case "reply":
      return {
        ...talk,
        events: [...talk.events, event],
        counting: event.data.text ? counting(event) : talk.counting,
        owed: talk.owed.filter((id) => !event.caused_by.includes(id)),
        pending: others,
        news: event,
      };
    case "choice": {
      const take = named(event.data.reply_id);
      return take ? { ...talk, counting: counting(take), news: take } : talk;
    }
    default:
      return talk;
  }
}

export function turnsOf(talk: Talk): Turn[] {
  const turns = new Map<string, Turn>();
  const counting = new Set(talk.counting);
  let unanswered = talk.owed;
  for (const line of talk.events) {
    // 0.1.0 stored a corrected fact as a message.
    if (line.data.source === "correction") continue;
    if (line.type === "message") {
      turns.set(line.id, { key: line.id, message: line });
      continue;
    }
    const key = turnOf(line);
    const turn = (turns.get(key) ?? { key, takes: [], isOwed: false }) as ReplyTurn;
    turns.set(key, turn);
    turn.newest = line;
    if (line.data.text) turn.takes.push(line);
    if (counting.has(line.id) || !turn.shown?.data.text) turn.shown = line;
    turn.isOwed = line.caused_by.some((id) => talk.owed.includes(id));
    turn.pending = turn.isOwed ? talk.pending.findLast((each) => turnOf(each) === key) : undefined;
    unanswered = unanswered.filter((id) => !line.caused_by.includes(id));
  }
  if (unanswered.length) {
    const key = `reply:${unanswered[0]}`;
    const pending = talk.pending.findLast((each) =>
      each.caused_by.some((id) => unanswered.includes(id)),
    );
    turns.set(key, { key, takes: [], isOwed: true, pending });
  }
  return [...turns.values()];
}
