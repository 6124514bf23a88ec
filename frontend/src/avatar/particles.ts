// Little signs that float up beside her head.

import { Group, Mesh, MeshBasicMaterial, Shape, ShapeGeometry, Vector2, type Vector3 } from "three";
import type { Particle } from "./cues";

const { sin, cos, PI } = Math;
const COUNT = 4;

function sign(color: number, outline: (angle: number) => [number, number]) {
  const points = Array.from({ length: 48 }, (_, n) => new Vector2(...outline((n * PI) / 24)));
  const geometry = new ShapeGeometry(new Shape(points));
  return { geometry, material: new MeshBasicMaterial({ color }) };
}

export class Particles extends Group {
  private readonly signs: Record<Particle, ReturnType<typeof sign>> = {
    heart: sign(0xff6f9c, (a) => [sin(a) ** 3, 0.8 * cos(a) - 0.32 * cos(2 * a) - cos(3 * a) / 8]),
    sparkle: sign(0xffc93c, (a) => [sin(a) ** 3, 1.3 * cos(a) ** 3]),
    drop: sign(0x6cc4ff, (a) => [0.8 * sin(a) * sin(a / 2), cos(a)]),
    vein: sign(0xf0443c, (a) => [sin(a) * (0.7 - cos(4 * a) / 3), cos(a) * (0.7 - cos(4 * a) / 3)]),
  };
  private readonly motes = Array.from({ length: COUNT }, () => new Mesh());

  show(kind: Particle | null, time: number, crown: Vector3, height: number): void {
    this.clear();
    if (!kind) return;
    for (const [n, mote] of this.motes.entries()) {
      const age = (time * 0.55 + n / COUNT) % 1;
      const side = (n % 2 ? 1 : -1) * (0.25 + 0.05 * age);
      const rise = kind === "drop" ? 1 - age : age;
      mote.position
        .set(side, -0.15 + 0.2 * rise, 0.2)
        .multiplyScalar(height)
        .add(crown);
      mote.scale.setScalar(0.04 * height * sin(age * PI));
      this.add(Object.assign(mote, this.signs[kind]));
    }
  }
}
