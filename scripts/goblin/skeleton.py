"""Her bones in the T-pose, and the chains of them that swing."""

ARM_HEIGHT = 0.525

# Each has its parent and its place in the world. The right side is the left's mirror image.
_CENTRE_AND_LEFT = {
    "hips": (None, (0, 0.31, 0)),
    "spine": ("hips", (0, 0.37, 0)),
    "chest": ("spine", (0, 0.46, 0)),
    "neck": ("chest", (0, 0.56, 0)),
    "head": ("neck", (0, 0.6, 0)),
    "leftEye": ("head", (0.04, 0.735, -0.01)),
    "leftShoulder": ("chest", (0.03, ARM_HEIGHT, 0)),
    "leftUpperArm": ("leftShoulder", (0.1, ARM_HEIGHT, 0)),
    "leftLowerArm": ("leftUpperArm", (0.235, ARM_HEIGHT, 0)),
    "leftHand": ("leftLowerArm", (0.36, ARM_HEIGHT, 0)),
    "leftUpperLeg": ("hips", (0.058, 0.29, 0)),
    "leftLowerLeg": ("leftUpperLeg", (0.058, 0.17, 0)),
    "leftFoot": ("leftLowerLeg", (0.058, 0.06, 0)),
}
# Each has its parent, its stiffness and the places of its joints.
_CHAINS = {
    "leftEar": ("head", 2.6, [(0.19, 0.735, 0), (0.31, 0.765, -0.015), (0.46, 0.84, -0.04)]),
    "leftLock": ("head", 1.2, [(0.19, 0.78, 0.09), (0.19, 0.68, 0.1), (0.16, 0.58, 0.11)]),
    "leftTuft": ("head", 1.4, [(0.15, 0.91, -0.04), (0.22, 0.96, -0.05), (0.3, 0.92, -0.05)]),
    "cowlick": ("head", 1.2, [(0, 0.95, 0.02), (0, 1.02, 0.03), (0.07, 1.04, 0.04)]),
}


def opposite(bone: str) -> str:
    return bone.replace("left", "right")


def _with_right_side(bones: dict) -> dict:
    return bones | {
        opposite(name): (opposite(parent), (-x, y, z))
        for name, (parent, (x, y, z)) in bones.items()
        if name.startswith("left")
    }


HUMANOID = _with_right_side(_CENTRE_AND_LEFT)
BONES = HUMANOID | _with_right_side(
    {
        f"{name}{i}": (f"{name}{i - 1}" if i else parent, place)
        for name, (parent, _, places) in _CHAINS.items()
        for i, place in enumerate(places)
    }
)
SPRINGS = {
    side: (stiffness, [f"{side}{i}" for i in range(len(places))])
    for name, (_, stiffness, places) in _CHAINS.items()
    for side in (name, opposite(name))
}
