// What `/api/avatar` sends.

export type State = "idle" | "listening" | "processing" | "speaking" | "interrupted";
export type Particle = "heart" | "sparkle" | "drop" | "vein";
export type Stance = "proud" | "slump" | "fists" | "startled" | "shy" | "huff";
export type Gesture =
  "wave" | "head_cock" | "nod" | "head_shake" | "lean_forward" | "hand_raise" | "thumbs_up";

export interface Look {
  face: Record<string, number>;
  energy: number;
  stance: Stance | null;
  particle: Particle | null;
}

export interface Speech {
  type: "speech";
  /** 50 levels a second. */
  mouth: number[];
  look: string | null;
  spoken: boolean;
}

export type Cue =
  | Speech
  | { type: "state"; state: State }
  | { type: "mood"; look: string | null }
  | { type: "mapping"; particles: boolean; looks: Record<string, Look> }
  | { type: "senses"; live: string[] }
  | { type: "gaze"; x: number; y: number }
  | { type: "gesture"; gesture: Gesture }
  | { type: "model"; version: string };
