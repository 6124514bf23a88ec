// Puts a pose on a VRM of either version.

import { type VRM, type VRMHumanBoneName, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { type Arm, clamp, mix, type Pose, type Triple } from "./pose";

/** For a model without the expression. VRM 0.x has no `surprised`, and few models smirk. */
const STAND_INS: Record<string, Record<string, number>> = {
  smirk: { relaxed: 0.6, angry: 0.25 },
  surprised: { oh: 0.6 },
};
const MOUTH = ["aa", "oh"];
const LIDS = ["blink", "blinkLeft"];

export async function loadVrm(file: ArrayBuffer): Promise<VRM> {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const vrm: VRM = (await loader.parseAsync(file, "")).userData.vrm;
  VRMUtils.removeUnnecessaryVertices(vrm.scene);
  VRMUtils.combineSkeletons(vrm.scene);
  VRMUtils.rotateVRM0(vrm);
  vrm.scene.traverse((part) => {
    part.frustumCulled = false;
  });
  if (vrm.lookAt) vrm.lookAt.autoUpdate = false;
  return vrm;
}

export function strike(vrm: VRM, pose: Pose): void {
  // A VRM 0.x faces the other way, so its x and z are reversed.
  const flip = vrm.meta.metaVersion === "0" ? -1 : 1;
  const turn: Turn = (bone, { x, y, z, w }) =>
    vrm.humanoid.getNormalizedBoneNode(bone)?.quaternion.set(x * flip, y, z * flip, w);

  const neck = vrm.humanoid.getNormalizedBoneNode("neck") ? 0.35 : 0;
  turn("spine", angles(pose.spine));
  turn("neck", angles(mix([0, 0, 0], pose.head, neck)));
  turn("head", angles(mix(pose.head, [0, 0, 0], neck)));
  const [x = 0, y = 0, z = 0] = vrm.humanoid.normalizedRestPose.hips?.position ?? [];
  const [aside, up, shrug] = pose.body;
  vrm.humanoid.getNormalizedBoneNode("hips")?.position.set(x + aside * y * flip, y + up * y, z);
  poseArm(turn, "left", pose.left, shrug);
  poseArm(turn, "right", pose.right, shrug);
  if (vrm.lookAt) {
    vrm.lookAt.pitch = pose.eyes[0] * MathUtils.RAD2DEG * 1.5;
    vrm.lookAt.yaw = pose.eyes[1] * MathUtils.RAD2DEG * 1.5;
  }
  express(vrm, pose.face);
}

type Turn = (bone: VRMHumanBoneName, rotation: Quaternion) => void;

function angles([x, y, z]: Triple): Quaternion {
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

function poseArm(turn: Turn, side: "left" | "right", arm: Arm, shrug: number): void {
  const out = side === "left" ? 1 : -1;
  const along = new Vector3(out, 0, 0);
  const direction = ([x, y, z]: Triple) => new Vector3(x * out, y, z).normalize();
  const upper = new Quaternion().setFromUnitVectors(along, direction(arm.upper));
  const bent = direction(arm.fore).applyQuaternion(upper.clone().invert());
  const [roll, curl, thumb] = arm.hand;
  const half = angles([roll / 2, 0, 0]);
  turn(`${side}Shoulder`, angles([0, 0, shrug * out]));
  turn(`${side}UpperArm`, upper);
  turn(`${side}LowerArm`, new Quaternion().setFromUnitVectors(along, bent).multiply(half));
  turn(`${side}Hand`, half);
  for (const finger of ["Index", "Middle", "Ring", "Little"] as const) {
    for (const joint of ["Proximal", "Intermediate", "Distal"] as const) {
      turn(`${side}${finger}${joint}`, angles([0, 0, -1.35 * curl * out]));
    }
  }
  turn(`${side}ThumbProximal`, angles([0, (thumb - 0.3) * out, 0]));
  turn(`${side}ThumbDistal`, angles([0, (thumb - 0.3) * out, 0]));
}

function express(vrm: VRM, face: Pose["face"]): void {
  const manager = vrm.expressionManager;
  if (!manager) return;
  const usable = manager.expressions.filter((each) => each.binds.length);
  const find = (name: string) =>
    usable.find((each) => each.expressionName.toLowerCase() === name.toLowerCase());
  const talking = clamp((face.aa ?? 0) + (face.oh ?? 0));
  manager.resetValues();
  for (const [wanted, value] of Object.entries(face)) {
    const parts = find(wanted) ? { [wanted]: 1 } : (STAND_INS[wanted] ?? {});
    for (const [name, share] of Object.entries(parts)) {
      const expression = find(name);
      if (!expression) continue;
      // Lip sync outranks an expression, whatever the model asks for.
      expression.overrideMouth = "none";
      let room = MOUTH.includes(wanted) || LIDS.includes(wanted) ? 1 : 1 - 0.25 * talking;
      // Otherwise a trace of her mood would stop her from ever blinking.
      if (expression.overrideBlink === "block") expression.overrideBlink = "blend";
      // A smile often shuts the eyes, and VRM 0.x cannot say so. Lids shut twice sink in.
      if (LIDS.includes(wanted) && vrm.meta.metaVersion === "0") room -= clamp(face.happy ?? 0);
      expression.weight = clamp(expression.weight + value * share * room);
    }
  }
}
