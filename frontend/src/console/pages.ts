import type { ComponentType } from "preact";
import { Health } from "./health";

export interface Page {
  /** The address is `#/path`, and whatever follows it is the page's `rest`. */
  path: string;
  title: string;
  view: ComponentType<{ rest: string }>;
}

export const PAGES: Page[] = [{ path: "health", title: "Health", view: Health }];
