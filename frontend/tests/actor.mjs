import assert from "node:assert/strict";
import { test } from "node:test";
import { Actor } from "../src/avatar/actor";
import { ANSWERS } from "../src/avatar/clips";
import { HANGING, seeded } from "../src/avatar/pose";

const TICK = 0.01;
const look = (face, energy = 1) => ({ face, energy, stance: null, particle: "heart" });
const looks = { glad: look({ happy: 1 }, 2), low: look({ sad: 1 }, 0.5) };

function actor(seed = 1, particles = true) {
  const her = new Actor(seeded(seed));
  her.cue({ type: "mapping", particles, looks });
  return her;
}

function run(her, seconds) {
  return Array.from({ length: Math.round(seconds / TICK) }, () => {
    her.step(TICK);
    return her.pose();
  });
}

const after = (her, seconds) => run(her, seconds).at(-1);
const tell = (her, state) => her.cue({ type: "state", state });
const say = (her, seconds, name = null) =>
  her.cue({ type: "speech", mouth: Array(50 * seconds).fill(1), look: name, spoken: true });
const mouth = ({ face }) => (face.aa ?? 0) + (face.oh ?? 0);

test("she blinks every 2 to 6 s", () => {
  const her = actor();
  tell(her, "listening");
  const shut = run(her, 100).map(({ face }) => face.blink === 1);
  const times = shut.flatMap((is, n) => (is && !shut[n - 1] ? [n * TICK] : []));
  const gaps = times.slice(1).map((time, n) => time - times[n]);
  assert.ok(gaps.length > 15 && Math.min(...gaps) > 1.98 && Math.max(...gaps) < 6.02, `${gaps}`);
});

test("a state fades in over 0.3 s", () => {
  const her = actor();
  tell(her, "processing");
  const lift = run(her, 0.5).map(({ right }) => right.fore[1]);
  assert.ok(lift[0] < -0.9 && lift[14] < lift[25] && lift[25] < lift[30]);
  assert.equal(lift[30], lift[49]);
});

test("speech pauses while she listens, and an interruption drops it after 0.2 s of surprise", () => {
  const her = actor();
  say(her, 2);
  assert.ok(mouth(after(her, 1)) > 0.9);
  tell(her, "listening");
  assert.equal(mouth(after(her, 3)), 0);
  tell(her, "speaking");
  assert.ok(mouth(after(her, 0.5)) > 0.9);
  tell(her, "interrupted");
  tell(her, "processing");
  assert.equal(after(her, 0.18).face.surprised, 1);
  assert.equal(mouth(after(her, 0.04)), 0);
  assert.equal(her.state, "processing");
});

test("a page's own level takes the mouth, and gives it back", () => {
  const her = actor();
  say(her, 2);
  her.mouth = 0;
  assert.equal(mouth(after(her, 0.5)), 0);
  her.mouth = null;
  assert.ok(mouth(after(her, 0.5)) > 0.9);
});

test("an emotion shows over her mood, and passes", () => {
  const her = actor();
  her.cue({ type: "mood", look: "low" });
  say(her, 2, "glad");
  const { face } = after(her, 1.5);
  assert.ok(face.happy === 1 && face.sad > 0 && face.sad < 0.2);
  assert.equal(her.particle, "heart");
  const later = after(her, 5.5).face;
  assert.ok(later.happy === undefined && later.sad > 0.3 && her.particle === null);
});

test("an emotion scales her movements, and particles can be off", () => {
  const [glad, low] = ["glad", "low"].map((name) => {
    const her = actor(1, false);
    say(her, 3, name);
    const { body } = after(her, 2);
    assert.equal(her.particle, null);
    return body[0];
  });
  assert.ok(Math.abs(glad / low - 4) < 0.01);
});

test("her gaze goes to the face in conversation, if there is a camera", () => {
  const yaws = [["camera"], []].map((live) => {
    const her = actor();
    her.cursor = [0, -0.5, 0];
    her.cue({ type: "senses", live });
    her.cue({ type: "gaze", x: 1, y: 0 });
    const idle = after(her, 1).eyes[1];
    tell(her, "listening");
    return [idle, after(her, 0.1).eyes[1], after(her, 0.7).eyes[1]].map(Math.sign);
  });
  assert.deepEqual(yaws, [
    [-1, -1, 1],
    [-1, -1, -1],
  ]);
});

test("each gesture is answered after 0.2 to 0.5 s, in more than one way, and not always", () => {
  assert.equal(Object.keys(ANSWERS).length, 7);
  for (const gesture of Object.keys(ANSWERS)) {
    const seen = new Set();
    for (let seed = 0; seed < 24; seed++) {
      const [her, left] = [actor(seed), actor(seed)];
      her.cue({ type: "gesture", gesture });
      const [poses, plain] = [her, left].map((each) => run(each, 1));
      const first = poses.findIndex((pose, n) => JSON.stringify(pose) !== JSON.stringify(plain[n]));
      assert.ok(first === -1 || (first >= 19 && first <= 51), `${gesture} at ${first}`);
      const last = poses.at(-1);
      const arms = [last.left, last.right].map((arm) => arm.hand[0].toFixed(1));
      seen.add(first === -1 ? "none" : `${arms} ${last.spine[0] > 0.2} ${Object.keys(last.face)}`);
    }
    assert.ok(seen.has("none") && seen.size >= 3, gesture);
  }
});

test("her own gesture outranks an answer", () => {
  for (let seed = 0; seed < 12; seed++) {
    const her = actor(seed);
    her.cue({ type: "gesture", gesture: "wave" });
    run(her, 0.1);
    say(her, 3);
    const poses = run(her, 2);
    assert.ok(poses.every(({ face }) => !face.happy));
    assert.deepEqual(poses.at(-1).right, HANGING);
  }
});
