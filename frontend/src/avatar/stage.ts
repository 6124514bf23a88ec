// Draws one model on a transparent canvas, framed by its size.

import { type VRM, VRMUtils } from "@pixiv/three-vrm";
import {
  AmbientLight,
  Box3,
  DirectionalLight,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Particle } from "./cues";
import { around, type Extent, measure } from "./extent";
import { Particles } from "./particles";
import { over, type Pose, REST } from "./pose";
import { loadVrm, strike } from "./puppet";

export type Rectangle = [x: number, y: number, w: number, h: number];

const FIELD_DEGREES = 18;
/** Hair and skirts fly apart if they are moved by long steps. */
const LONGEST_STEP = 0.05;

export class Stage {
  private readonly renderer = new WebGLRenderer({ alpha: true, antialias: true });
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_DEGREES);
  private readonly particles = new Particles();
  private bounds = new Box3();
  private extent: Extent = { limbs: () => [], hasHead: true, span: 0 };
  private vrm: VRM | undefined;
  private size = { width: 1, height: 1 };
  readonly canvas = this.renderer.domElement;

  constructor() {
    const sun = new DirectionalLight(0xffffff, 0.65 * Math.PI);
    sun.position.set(0.4, 0.6, 1.5);
    this.scene.add(sun, new AmbientLight(0xffffff, 0.35 * Math.PI), this.particles);
  }

  /** If the file cannot be read, this throws and the last model stays. */
  async load(file: ArrayBuffer): Promise<void> {
    const vrm = await loadVrm(file);
    const extent = measure(vrm);
    strike(vrm, REST);
    vrm.humanoid.update();
    vrm.scene.updateMatrixWorld(true);
    vrm.springBoneManager?.reset();
    this.unload();
    [this.vrm, this.extent] = [vrm, extent];
    this.scene.add(vrm.scene);
    this.bounds = around(extent.limbs());
    this.frame();
  }

  resize(width: number, height: number): void {
    this.size = { width: Math.max(1, width), height: Math.max(1, height) };
    this.renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    this.renderer.setSize(this.size.width, this.size.height, false);
    this.frame();
  }

  move(pose: Pose, seconds: number): void {
    if (!this.vrm) return;
    strike(this.vrm, this.extent.hasHead ? pose : over(pose, { spine: pose.head }, 0.7));
    this.vrm.update(Math.min(seconds, LONGEST_STEP));
  }

  /** Whether there was a model to draw. */
  draw(particle: Particle | null, time: number): boolean {
    if (!this.vrm) return false;
    const { min, max } = this.bounds;
    this.particles.show(particle, time, this.head().setY(max.y), max.y - min.y);
    this.renderer.render(this.scene, this.camera);
    return true;
  }

  /** From her head to a point of the canvas, in heights of the canvas: right and down. */
  offset(x: number, y: number): [number, number] {
    const head = this.onCanvas(this.head());
    return [(x - head.x) / this.size.height, (y - head.y) / this.size.height];
  }

  silhouette(): Rectangle[] {
    const whole = new Box3(
      new Vector3(0, 0, -1),
      new Vector3(this.size.width, this.size.height, 1),
    );
    return this.extent.limbs().flatMap(({ min, max }): Rectangle[] => {
      const corners = [min.z, max.z].flatMap((z) => [min.clone().setZ(z), max.clone().setZ(z)]);
      const box = new Box3().setFromPoints(corners.map((corner) => this.onCanvas(corner)));
      if (box.intersect(whole).isEmpty()) return [];
      const [x, y] = [Math.floor(box.min.x), Math.floor(box.min.y)];
      return [[x, y, Math.ceil(box.max.x) - x, Math.ceil(box.max.y) - y]];
    });
  }

  dispose(): void {
    this.unload();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private head(): Vector3 {
    const at = new Vector3();
    return this.vrm?.humanoid.getRawBoneNode("head")?.getWorldPosition(at) ?? at;
  }

  private onCanvas(point: Vector3): Vector3 {
    const { x, y } = point.project(this.camera);
    return new Vector3(((1 + x) * this.size.width) / 2, ((1 - y) * this.size.height) / 2, 0);
  }

  private unload(): void {
    if (!this.vrm) return;
    this.scene.remove(this.vrm.scene);
    VRMUtils.deepDispose(this.vrm.scene);
  }

  /** There is room above and beside her for raised arms, and her feet are near the lower edge. */
  private frame(): void {
    if (!this.vrm) return;
    const aspect = this.size.width / this.size.height;
    const [size, middle] = [
      this.bounds.getSize(new Vector3()),
      this.bounds.getCenter(new Vector3()),
    ];
    const seen = Math.max(size.y * 1.16, Math.max(size.x * 1.1, this.extent.span * 0.95) / aspect);
    const distance = seen / 2 / Math.tan((FIELD_DEGREES * Math.PI) / 360);
    const level = this.bounds.min.y + seen * 0.47;
    this.camera.position.set(middle.x, level, middle.z + distance + size.z / 4);
    Object.assign(this.camera, { aspect, near: distance / 10, far: distance * 3 });
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
