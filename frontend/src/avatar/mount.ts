// Puts her in an element, and keeps her following the engine.

import { request, socket } from "../engine";
import { Actor } from "./actor";
import type { Cue } from "./cues";
import { clamp, seeded } from "./pose";
import { type Rectangle, Stage } from "./stage";

export interface AvatarHandle {
  dispose(): void;
  /** The cursor, in the element's CSS pixels. It may lie outside. */
  pointAt(x: number, y: number): void;
  /** Stops drawing, as a hidden page does too. */
  rest(resting: boolean): void;
  /** For a page that plays her sound itself. Null gives the mouth back to the events. */
  mouth(level: number | null): void;
  /** Rectangles in CSS pixels that cover her body. */
  silhouette(): Rectangle[];
  /** Acts as if the engine had sent this. */
  cue(cue: Cue): void;
  /** Lets time pass, and draws one frame. */
  step(seconds: number): void;
}

const FRAME_SECONDS = 1 / 30;
const NO_WEBGL = "The avatar needs WebGL. Turn on hardware acceleration in this browser.";
const UNDRAWABLE = "That model cannot be drawn. Export it again as VRM 0.x or 1.0.";

/**
 * The element gets `data-ready` once she is drawn, `data-state`, `data-senses`, and an
 * `avatar-cue` event for each cue. With a seed, time passes only by `step`.
 */
export function mountAvatar(
  element: HTMLElement,
  { seed, character }: { seed?: number; character?: string },
): AvatarHandle {
  const query = new URLSearchParams(character ? { character } : {});
  const notice = document.createElement("p");
  notice.role = "status";
  const tell = (text: string) => {
    notice.textContent = text;
    element.prepend(notice);
  };
  notice.style.cssText = "position:absolute;margin:8px;padding:8px;color:#fff;background:#333";
  const stage = openStage();
  if (stage) {
    stage.canvas.style.cssText = "display:block;width:100%;height:100%;contain:size";
    stage.canvas.role = "img";
    stage.canvas.ariaLabel = "Her avatar";
    element.append(stage.canvas);
  } else tell(NO_WEBGL);

  const actor = new Actor(seeded(seed ?? Math.random() * 2 ** 32));
  const ended = new AbortController();
  const { signal } = ended;
  let [isResting, version, failures, frame, retry] = [false, "", 0, 0, 0];
  let [line, loading] = [connect(), Promise.resolve()];
  let last = performance.now();

  function pass(seconds: number, moving: boolean): void {
    const steps = Math.ceil(seconds / FRAME_SECONDS / 1.5);
    for (let left = steps; left > 0; left--) {
      actor.step(seconds / steps);
      if (moving && left <= 10) stage?.move(actor.pose(), seconds / steps);
    }
    if (element.dataset.state !== actor.state) element.dataset.state = actor.state;
  }

  /** Time passes while she rests too, so that she does not wake to stale speech. */
  function catchUp(moving: boolean): void {
    const now = performance.now();
    if (seed === undefined) pass(Math.min(130, (now - last) / 1000), moving);
    last = now;
  }

  function draw(): void {
    if (stage?.draw(actor.particle, actor.time)) element.dataset.ready ??= "true";
  }

  function tick(): void {
    frame = requestAnimationFrame(tick);
    if (performance.now() - last < 900 * FRAME_SECONDS) return;
    catchUp(true);
    draw();
  }

  const isRunning = () => !(isResting || document.hidden || signal.aborted || seed !== undefined);

  function schedule(): void {
    cancelAnimationFrame(frame);
    if (isRunning()) frame = requestAnimationFrame(tick);
  }

  async function dress(): Promise<void> {
    try {
      const file = await (await request(`/api/avatar/model?${query}`, { signal })).arrayBuffer();
      await stage?.load(file).catch(() => Promise.reject(new Error(UNDRAWABLE)));
      if (signal.aborted || !stage) return;
      notice.remove();
      draw();
    } catch (error) {
      version = "";
      if (!signal.aborted) tell((error as Error).message);
    }
  }

  function cue(given: Cue): void {
    if (!isRunning()) catchUp(false);
    actor.cue(given);
    if (given.type === "model" && given.version !== version) {
      version = given.version;
      loading = loading.then(dress);
    }
  }

  function connect(): WebSocket | undefined {
    let opened: WebSocket;
    try {
      opened = socket(`/api/avatar?${query}`);
    } catch {
      tell("This address has no token. `hexflow console --avatar` prints one that has.");
      return undefined;
    }
    opened.onmessage = ({ data }) => {
      failures = 0;
      cue(JSON.parse(data));
    };
    opened.onclose = () => {
      if (signal.aborted) return;
      cue({ type: "state", state: "idle" });
      cue({ type: "senses", live: [] });
      // A socket is not told why it was refused, and a request is.
      if (!element.dataset.ready) loading = loading.then(dress);
      const again = () => {
        line = connect();
      };
      retry = window.setTimeout(again, Math.min(10_000, 500 * 2 ** failures++));
    };
    return opened;
  }

  function pointAt(x: number, y: number): void {
    const [right, down] = stage?.offset(x, y) ?? [0, 0];
    actor.cursor = [clamp(Math.atan(down) * 0.6, -0.4, 0.4), Math.atan(right) * 0.55, 0];
  }

  const follow = ({ clientX, clientY }: PointerEvent) => {
    const { left, top } = element.getBoundingClientRect();
    pointAt(clientX - left, clientY - top);
  };
  const resized = new ResizeObserver(() => {
    stage?.resize(element.clientWidth, element.clientHeight);
    draw();
  });
  resized.observe(element);
  addEventListener("pointermove", follow, { signal });
  document.addEventListener("visibilitychange", schedule, { signal });
  schedule();

  return {
    cue,
    pointAt,
    silhouette: () => stage?.silhouette() ?? [],
    mouth(level) {
      actor.mouth = level;
    },
    rest(resting) {
      isResting = resting;
      schedule();
    },
    step(seconds) {
      pass(seconds, true);
      draw();
    },
    dispose() {
      ended.abort();
      schedule();
      clearTimeout(retry);
      line?.close();
      resized.disconnect();
      notice.remove();
      stage?.canvas.remove();
      void loading.then(() => stage?.dispose());
      delete element.dataset.ready;
    },
  };
}

function openStage(): Stage | undefined {
  try {
    return new Stage();
  } catch {
    return undefined;
  }
}
