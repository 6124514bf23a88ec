// Decides her pose from cues and the passing of time. It touches no clock, page or model.

import { ANSWERS, BEATS, type Clip, FIDGETS, STANCES, STATES } from "./clips";
import type { Cue, Look, Particle, Speech, State } from "./cues";
import { clamp, ease, mix, over, type Pose, REST, type Triple } from "./pose";

const FADE = 0.3;
const GAZE_FADE = 0.5;
const SURPRISE = 0.2;
const EMOTION_LINGERS = 4;
const MOOD_SHARE = 0.35;
const ANSWERED_SHARE = 0.75;
const LEVELS_PER_SECOND = 50;
const MOST_TYPED_LEVELS = 12 * LEVELS_PER_SECOND;
/** A state whose end never comes, as when a call drops, is given up. */
const PATIENCE = 120;
const AHEAD: Triple = [0, 0, 0];

/** Weights that move toward one chosen name. */
class Fader<Name> {
  readonly weights = new Map<Name, number>();

  toward(chosen: Name | null, by: number): void {
    if (chosen !== null && !this.weights.has(chosen)) this.weights.set(chosen, 0);
    for (const [name, weight] of this.weights) {
      if (name !== chosen && weight <= by) this.weights.delete(name);
      else this.weights.set(name, clamp(weight + (name === chosen ? by : -by)));
    }
  }
}

interface Playing {
  clip: Clip;
  start: number;
  end: number;
}

export class Actor {
  time = 0;
  cursor = AHEAD;
  /** The level of a page that plays her sound itself. */
  mouth: number | null = null;

  private told: State = "idle";
  private toldAt = 0;
  private surpriseEnds = 0;
  private mapping = { particles: false, looks: {} as Record<string, Look> };
  private mood: string | null = null;
  private emotion: string | null = null;
  private emotionEnds = 0;
  private lines: Speech[] = [];
  private said = 0;
  private open = 0;
  private hasCamera = false;
  private user: Triple | null = null;
  private userShare = 0;
  private gaze = AHEAD;
  private readonly states = new Fader<State>();
  private readonly moods = new Fader<string>();
  private readonly emotions = new Fader<string>();
  /** From the lowest rank to the highest. */
  private readonly tracks = {
    fidget: [] as Playing[],
    answer: [] as Playing[],
    beat: [] as Playing[],
  };
  private lastClip: Clip | undefined;
  private blinkAt: number;
  private fidgetAt: number;

  constructor(private readonly random: () => number) {
    this.blinkAt = this.between(2, 6);
    this.fidgetAt = this.between(6, 14);
  }

  get state(): State {
    if (this.time < this.surpriseEnds) return "interrupted";
    return this.lines.length && this.told !== "listening" ? "speaking" : this.told;
  }

  get particle(): Particle | null {
    return (this.mapping.particles && this.mapping.looks[this.emotion ?? ""]?.particle) || null;
  }

  cue(cue: Cue): void {
    switch (cue.type) {
      case "state":
        this.told = cue.state === "interrupted" ? "idle" : cue.state;
        this.toldAt = this.time;
        if (cue.state === "interrupted") this.surpriseEnds = this.time + SURPRISE;
        if (cue.state === "interrupted" || (cue.state === "idle" && this.lines[0]?.spoken)) {
          [this.lines, this.said] = [[], 0];
        }
        break;
      case "speech": {
        // Text comes faster than she could say it, and she must not go on long after it.
        const waiting = this.lines.reduce((levels, line) => levels + line.mouth.length, 0);
        if (cue.spoken || waiting < MOST_TYPED_LEVELS) this.lines.push(cue);
        this.toldAt = this.time;
        break;
      }
      case "gesture":
        if (!this.tracks.answer.length && this.random() < ANSWERED_SHARE) {
          this.play("answer", ANSWERS[cue.gesture] ?? [], this.between(0.2, 0.5));
        }
        break;
      case "gaze":
        this.user = [-cue.y * 0.4, cue.x * 0.6, 0];
        break;
      case "senses":
        this.hasCamera = cue.live.includes("camera");
        break;
      case "mood":
        this.mood = cue.look;
        break;
      case "mapping":
        this.mapping = cue;
    }
  }

  step(seconds: number): void {
    this.time += seconds;
    if (this.time - this.toldAt > PATIENCE) this.told = "idle";
    this.speak(seconds);
    const { state, time, tracks } = this;
    if (time > this.emotionEnds) this.emotion = null;
    // The surprise is shorter than a cross-fade, so it comes at once.
    this.states.toward(state, seconds / (state === "interrupted" ? FADE / 5 : FADE));
    this.emotions.toward(this.emotion, seconds / FADE);
    this.moods.toward(this.mood, seconds);

    if (time > this.blinkAt + 0.2) this.blinkAt += this.between(2, 6);
    if (state !== "idle" || this.emotion || tracks.answer.length) {
      this.stop("fidget");
      this.fidgetAt = Math.max(this.fidgetAt, time + 5);
    } else if (time > this.fidgetAt) {
      const { stretch, yawn, ...glances } = FIDGETS;
      this.play("fidget", this.random() < 0.2 ? [stretch, yawn] : Object.values(glances));
      this.fidgetAt = time + this.between(6, 14);
    }
    if (state !== "speaking") this.stop("beat");
    if (tracks.beat.length) this.stop("answer");
    for (const rank of ["fidget", "answer", "beat"] as const) {
      tracks[rank] = tracks[rank].filter(({ end }) => end > time);
    }

    const facing = state !== "idle" && this.hasCamera && this.user;
    this.userShare = clamp(this.userShare + (facing ? seconds : -seconds) / GAZE_FADE);
    const target = mix(this.cursor, this.user ?? AHEAD, ease(this.userShare));
    this.gaze = mix(this.gaze, target, 1 - Math.exp(-seconds * 14));
  }

  pose(): Pose {
    const { time: t, mapping } = this;
    const felt: [Look, number][] = [];
    let calm = 1;
    for (const [name, weight] of this.emotions.weights) {
      const look = mapping.looks[name];
      if (look) felt.push([look, ease(weight)]);
      if (look) calm -= ease(weight);
    }
    const moods = [...this.moods.weights].flatMap(([name, weight]): [Look, number][] => {
      const look = mapping.looks[name];
      return look ? [[look, weight * MOOD_SHARE * (0.3 + 0.7 * clamp(calm))]] : [];
    });
    const face: Pose["face"] = {};
    let energy = 1;
    for (const [look, weight] of [...moods, ...felt]) {
      energy += (look.energy - 1) * weight;
      for (const [name, value] of Object.entries(look.face)) {
        face[name] = clamp((face[name] ?? 0) + value * weight);
      }
    }

    const [breath, sway] = [Math.sin(t * 1.6), Math.sin(t * 0.7)];
    const alive: Partial<Pose> = {
      spine: [0.015 * breath, 0.04 * Math.sin(t * 0.43), 0.025 * sway],
      head: [0.05 * this.open - 0.015 * breath, 0, -0.035 * Math.sin(t * 0.7 - 0.6)],
      body: [0.008 * sway, 0, 0.025 * breath],
    };
    let pose = over({ ...REST, face }, alive, 1, energy);
    let attention = 1 - ease(this.states.weights.get("processing") ?? 0);
    for (const [{ stance }, weight] of felt) {
      if (stance) pose = over(pose, STANCES[stance], weight);
      if (stance === "huff") attention *= 1 - weight;
    }
    pose = over(pose, { head: mix(AHEAD, this.gaze, 0.55), eyes: this.gaze }, attention);
    for (const [state, weight] of this.states.weights) {
      pose = over(pose, STATES[state], ease(weight));
    }
    for (const { clip, start, end } of Object.values(this.tracks).flat()) {
      const weight = ease(Math.min(t - start, end - t) / FADE);
      if (weight) pose = over(pose, clip.at(t - start), weight, energy);
    }

    const lids = clamp(1.3 - Math.abs(t - this.blinkAt - 0.1) * 13);
    const shown: Pose["face"] = { ...pose.face, blink: Math.max(pose.face.blink ?? 0, lids) };
    if (this.state === "speaking" || this.open > 0.01) {
      const round = 0.2 + 0.2 * Math.sin(t * 7.3);
      Object.assign(shown, { aa: this.open * (1 - round), oh: this.open * round });
    }
    return { ...pose, face: shown };
  }

  private speak(seconds: number): void {
    const line = this.state === "speaking" ? this.lines[0] : undefined;
    if (line) {
      if (this.said === 0) this.begin(line);
      this.said += seconds * LEVELS_PER_SECOND;
      this.emotionEnds = this.time + EMOTION_LINGERS;
    }
    const level = clamp(this.mouth ?? line?.mouth[Math.floor(this.said)] ?? 0);
    this.open += (level - this.open) * (1 - Math.exp(-seconds * 40));
    if (line && this.said >= line.mouth.length) {
      this.lines.shift();
      this.said = 0;
    }
  }

  private begin(line: Speech): void {
    this.emotion = line.look ?? this.emotion;
    if (!line.mouth.length) return;
    // Arms that are crossed or on her hips stay there.
    const isPosing = this.mapping.looks[this.emotion ?? ""]?.stance;
    this.play("beat", isPosing ? [BEATS.stress] : Object.values(BEATS));
  }

  private play(rank: keyof Actor["tracks"], clips: Clip[], delay = 0): void {
    const fresh = clips.length > 1 ? clips.filter((clip) => clip !== this.lastClip) : clips;
    const clip = fresh[Math.floor(this.random() * fresh.length)];
    if (!clip) return;
    this.stop(rank);
    this.lastClip = clip;
    const start = this.time + delay;
    this.tracks[rank].push({ clip, start, end: start + clip.seconds });
  }

  private stop(rank: keyof Actor["tracks"]): void {
    this.tracks[rank] = this.tracks[rank].filter(({ start }) => start < this.time);
    for (const playing of this.tracks[rank]) playing.end = Math.min(playing.end, this.time + FADE);
  }

  private between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }
}
