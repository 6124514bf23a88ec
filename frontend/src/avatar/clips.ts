// Everything that she can do with her body.

import type { Gesture, Stance, State } from "./cues";
import type { Arm, Pose, Triple } from "./pose";

export interface Clip {
  seconds: number;
  at(time: number): Partial<Pose>;
}

const { sin, abs } = Math;
const arm = (upper: Triple, fore: Triple, hand: Triple): Arm => ({ upper, fore, hand });
const both = (each: Arm) => ({ left: each, right: each });
const clip = (seconds: number, at: Clip["at"]): Clip => ({ seconds, at });

const ON_HIP = arm([1, -0.75, -0.05], [-0.3, -0.85, 0.5], [0, 0.8, 0.6]);
const AT_CHIN = arm([0.1, -0.6, 0.8], [-0.55, 0.8, 0.35], [-1, 0.8, 0.5]);
const BEHIND = arm([0.3, -1, -0.4], [-0.4, -0.8, -0.5], [0, 0.3, 0.2]);
const THUMB_UP = arm([0.7, -0.7, 0.4], [0.8, 0.3, 0.7], [-1.3, 1, 0]);
const waving = (swing: number) => arm([1, -0.3, 0.35], [0.9 + swing, 1, 0.5], [-1.3, 0, 0]);
const offering = (lift: number) => arm([0.4, -1, 0.2], [0.8, 0.1 + lift, 0.8], [-2.3, 0.1, 0]);
const raised = (out: number) => arm([1, 0.35, 0.45], [out, 1, 0.45], [-1.3, 0.1, 0]);
const cheering = (pump: number) => arm([0.8, -0.5 + pump, 0.4], [0.3, 1, 0.5], [-1, 1, 1]);

export const STATES: Record<State, Partial<Pose>> = {
  idle: {},
  listening: { spine: [0.16, 0, 0.03], head: [-0.13, 0, 0.2], ...both(BEHIND) },
  processing: { head: [-0.14, 0.35, -0.1], eyes: [-0.35, 0.5, 0], right: AT_CHIN },
  speaking: { spine: [0.03, 0, 0] },
  interrupted: { spine: [-0.1, 0, 0], body: [0, 0.02, 0.2], face: { surprised: 1 } },
};

export const STANCES: Record<Stance, Partial<Pose>> = {
  proud: { spine: [-0.06, 0.1, 0], head: [-0.08, -0.1, -0.1], ...both(ON_HIP) },
  slump: { spine: [0.12, 0, 0], head: [0.2, 0, 0.05], body: [0, 0, -0.1] },
  fists: {
    spine: [0.1, 0, 0],
    body: [0, 0, 0.12],
    ...both(arm([0.6, -1, -0.2], [0.6, -1, -0.1], [0, 1, 1])),
  },
  startled: { spine: [-0.08, 0, 0], ...both(arm([0.6, -1, 0.2], [0.6, 0.8, 0.6], [-0.8, 0, 0])) },
  shy: {
    head: [0.14, -0.15, 0.1],
    body: [0, 0, 0.1],
    ...both(arm([0.15, -1, 0.5], [-0.6, -0.55, 0.6], [0, 0.4, 0.3])),
  },
  huff: {
    spine: [-0.05, 0.08, 0],
    head: [-0.15, 0.4, 0],
    eyes: [0, 0.4, 0],
    left: arm([0.15, -0.75, 0.7], [-1, 0.22, 0.3], [-0.8, 0.6, 0.5]),
    right: arm([0.15, -0.85, 0.6], [-1, 0.02, 0.25], [-0.8, 0.6, 0.5]),
  },
};

export const FIDGETS = {
  stretch: clip(3, (t) => ({
    ...both(raised(0.8)),
    spine: [-0.1, 0, 0.12 * sin(t * 2.1)],
    head: [-0.15, 0, 0],
    face: { blink: 1 },
  })),
  yawn: clip(2.6, (t) => ({
    right: AT_CHIN,
    head: [-0.2, 0, 0.08],
    body: [0, 0, 0.1],
    face: { blink: 0.9, aa: sin((t / 2.6) * Math.PI) },
  })),
  glanceLeft: clip(1.6, () => ({ head: [0, -0.35, 0.04], eyes: [0, -0.5, 0] })),
  glanceRight: clip(1.6, () => ({ head: [0.05, 0.35, -0.04], eyes: [0, 0.5, 0] })),
  glanceUp: clip(1.4, () => ({ head: [-0.15, 0.12, 0.08], eyes: [-0.4, 0.2, 0] })),
};

/** One comes at the start of a sentence. None touches the face, which is busy. */
export const BEATS = {
  offerLeft: clip(1.4, (t) => ({ left: offering(0.2 * sin(t * 6)), head: [0, 0, -0.07] })),
  offerRight: clip(1.4, (t) => ({ right: offering(0.2 * sin(t * 6)), head: [0, 0, 0.07] })),
  spread: clip(1.3, (t) => ({ ...both(offering(0.15 * sin(t * 5))), body: [0, 0, 0.08] })),
  stress: clip(1, (t) => ({ head: [0.1 * sin(t * 9), 0, 0], spine: [0.05, 0, 0] })),
};

const HAPPY = { happy: 0.9 };
export const ANSWERS: Record<Gesture, Clip[]> = {
  wave: [
    clip(2, (t) => ({ right: waving(0.4 * sin(t * 11)), head: [0, 0, -0.12], face: HAPPY })),
    clip(1.8, (t) => ({ ...both(waving(0.3 * sin(t * 12))), face: HAPPY })),
  ],
  head_cock: [
    clip(1.6, () => ({ head: [0, 0, 0.33], face: { surprised: 0.4 } })),
    clip(1.8, () => ({ head: [0, 0.1, -0.28], right: AT_CHIN })),
  ],
  nod: [
    clip(1.2, (t) => ({ head: [0.1 + 0.16 * sin(t * 11), 0, 0], face: { relaxed: 0.6 } })),
    clip(1.4, (t) => ({ head: [0.25 * sin(t * 2.3), 0, 0], ...both(ON_HIP), face: { smirk: 1 } })),
  ],
  head_shake: [
    clip(1.4, (t) => ({ head: [0.04, 0.3 * sin(t * 10), 0], face: { sad: 0.4 } })),
    clip(1.6, () => ({ ...both(offering(0.5)), body: [0, 0, 0.22], head: [0, 0, 0.15] })),
  ],
  lean_forward: [
    clip(2, () => ({ spine: [0.3, 0, 0], head: [-0.27, 0, 0], ...both(BEHIND) })),
    clip(1.6, () => ({ ...STANCES.startled, spine: [-0.18, 0, 0], face: { surprised: 0.7 } })),
  ],
  hand_raise: [
    clip(1.7, () => ({ left: raised(0.6), spine: [0, 0, 0.1], face: HAPPY })),
    clip(1.5, () => ({ left: arm([0.9, -0.2, 0.7], [0.6, 1, 0.6], [-0.7, 0, 0]), right: ON_HIP })),
  ],
  thumbs_up: [
    clip(1.8, () => ({ right: THUMB_UP, left: ON_HIP, face: { blinkLeft: 1 } })),
    clip(1.6, (t) => ({
      ...both(cheering(0.3 * sin(t * 12))),
      body: [0, 0.05 * abs(sin(t * 6)), 0],
      face: HAPPY,
    })),
  ],
};
