import type { ComponentType } from "preact";
import { Chat } from "./chat/page";
import { Memory } from "./memory/page";
import { InnerLife } from "./panels/inner";
import { Persona } from "./panels/persona";
import { Settings } from "./panels/settings";
import { Skills } from "./panels/skills";
import { Streams } from "./panels/streams";

export interface Page {
  /** The address is `#/path`, and whatever follows it is the page's `rest`. */
  path: string;
  title: string;
  view: ComponentType<{ rest: string }>;
}

export const PAGES: Page[] = [
  { path: "chat", title: "Chat", view: Chat },
  { path: "memory", title: "Memory", view: Memory },
  { path: "inner", title: "Inner life", view: InnerLife },
  { path: "streams", title: "Streams", view: Streams },
  { path: "persona", title: "Persona", view: Persona },
  { path: "skills", title: "Skills", view: Skills },
  { path: "settings", title: "Settings", view: Settings },
];
