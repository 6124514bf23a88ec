// A pose, and how one is laid over another. It knows no model: x is the viewer's right, y is up.

export type Triple = readonly [number, number, number];

/** Directions are outward, up and forward, so that one arm serves for both sides. */
export interface Arm {
  upper: Triple;
  fore: Triple;
  /** The forearm's roll, the curl of the fingers, and the curl of the thumb. */
  hand: Triple;
}

export interface Pose {
  /** Radians: down, to the viewer's right, and anticlockwise. */
  head: Triple;
  spine: Triple;
  /** Sideways and upward as shares of the height of the hips, and the shrug in radians. */
  body: Triple;
  eyes: Triple;
  left: Arm;
  right: Arm;
  face: Record<string, number>;
}

export const HANGING: Arm = { upper: [0.42, -1, 0], fore: [0.38, -1, 0.25], hand: [0, 0.25, 0.2] };
const ZERO: Triple = [0, 0, 0];
export const REST: Pose = {
  head: ZERO,
  spine: ZERO,
  body: ZERO,
  eyes: ZERO,
  left: HANGING,
  right: HANGING,
  face: {},
};

export const clamp = (value: number, low = 0, high = 1) => Math.min(high, Math.max(low, value));
export const ease = (share: number) => clamp(share) ** 2 * (3 - 2 * clamp(share));

function sum(a: Triple, b: Triple = ZERO, ofB = 1, ofA = 1): Triple {
  return [a[0] * ofA + b[0] * ofB, a[1] * ofA + b[1] * ofB, a[2] * ofA + b[2] * ofB];
}

export function mix(a: Triple, b: Triple, share: number): Triple {
  return sum(a, b, share, 1 - share);
}

function reach(from: Arm, to: Arm | undefined, share: number): Arm {
  if (!to) return from;
  // A forearm on its way passes in front of her, and not through her.
  const arc = 0.5 * Math.abs(to.fore[1] - from.fore[1]) * Math.sin(Math.PI * share);
  return {
    upper: mix(from.upper, to.upper, share),
    fore: sum(mix(from.fore, to.fore, share), [0, 0, arc]),
    hand: mix(from.hand, to.hand, share),
  };
}

/** Turns add up, scaled by `energy`. Arms and the face give way to the upper layer. */
export function over(base: Pose, layer: Partial<Pose>, weight: number, energy = 1): Pose {
  const face = { ...base.face };
  if (layer.face) {
    for (const name in face) face[name] = (face[name] ?? 0) * (1 - weight);
    for (const [name, value] of Object.entries(layer.face)) {
      face[name] = (face[name] ?? 0) + value * weight;
    }
  }
  return {
    head: sum(base.head, layer.head, weight * energy),
    spine: sum(base.spine, layer.spine, weight * energy),
    body: sum(base.body, layer.body, weight * energy),
    eyes: sum(base.eyes, layer.eyes, weight),
    left: reach(base.left, layer.left, weight),
    right: reach(base.right, layer.right, weight),
    face,
  };
}

/** Mulberry32: the same seed gives the same performance. */
export function seeded(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}
