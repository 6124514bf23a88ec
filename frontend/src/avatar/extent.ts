// Where a model's body is: a box for each limb, which moves with its bone.

import type { VRM, VRMHumanBoneName } from "@pixiv/three-vrm";
import { Box3, Mesh, type Object3D, SkinnedMesh, Vector3 } from "three";

const LIMBS = ["UpperArm", "LowerArm", "UpperLeg"] as const;
const BONES: VRMHumanBoneName[] = [
  "hips",
  "head",
  ...LIMBS.flatMap((limb) => [`left${limb}`, `right${limb}`] as const),
];

export interface Extent {
  /** In the world, in whatever pose the model then has. */
  limbs(): Box3[];
  /** The face of some mascots is on the trunk, and their head bone moves nothing. */
  hasHead: boolean;
  /** From fingertip to fingertip. */
  span: number;
}

export function measure(vrm: VRM): Extent {
  const boxes = new Map<Object3D, Box3>();
  for (const name of BONES) {
    const bone = vrm.humanoid.getRawBoneNode(name);
    if (bone) boxes.set(bone, new Box3());
  }
  const limbOf = (part: Object3D | null | undefined): Object3D | null =>
    part ? (boxes.has(part) ? part : limbOf(part.parent)) : vrm.humanoid.getRawBoneNode("hips");

  const point = new Vector3();
  vrm.scene.updateMatrixWorld(true);
  vrm.scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const count = mesh.geometry.attributes.position.count;
    for (let vertex = 0; vertex < count; vertex += Math.ceil(count / 3000)) {
      const limb = limbOf(mesh instanceof SkinnedMesh ? strongestBone(mesh, vertex) : mesh);
      mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld);
      if (limb) boxes.get(limb)?.expandByPoint(limb.worldToLocal(point));
    }
  });
  const filled = [...boxes].filter(([, box]) => !box.isEmpty());
  const limbs = () => filled.map(([bone, box]) => box.clone().applyMatrix4(bone.matrixWorld));
  const hasHead = filled.some(([bone]) => bone === vrm.humanoid.getRawBoneNode("head"));
  return { limbs, hasHead, span: around(limbs()).getSize(point).x };
}

export function around(boxes: Box3[]): Box3 {
  return boxes.reduce((whole, box) => whole.union(box), new Box3());
}

function strongestBone(mesh: SkinnedMesh, vertex: number): Object3D | undefined {
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  const weights = [0, 1, 2, 3].map((slot) => skinWeight?.getComponent(vertex, slot) ?? 0);
  const slot = weights.indexOf(Math.max(...weights));
  return mesh.skeleton.bones[skinIndex?.getComponent(vertex, slot) ?? 0];
}
