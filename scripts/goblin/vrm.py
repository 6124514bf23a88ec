"""Pack her parts, bones and expressions into a VRM 1.0 file."""

import json
import struct
from pathlib import Path

import numpy as np

from scripts.goblin import face, palette
from scripts.goblin.body import body
from scripts.goblin.head import head
from scripts.goblin.shapes import Part
from scripts.goblin.skeleton import BONES, HUMANOID, SPRINGS

FILE = Path(__file__).parents[2] / "hexflow/features/avatar/goblin.vrm"
NODE = {name: i for i, name in enumerate(BONES)}
FACE_NODE = len(BONES) + 1
SHAPES = face.EMOTIONS | face.BLINKS | face.VOWELS
SHADE = [0.62, 0.58, 0.76]
MATERIALS = {
    "outlined": {
        "shadeColorFactor": SHADE,
        "outlineWidthMode": "worldCoordinates",
        "outlineWidthFactor": 0.0028,
        "outlineColorFactor": [0.023, 0.014, 0.047],
        "outlineLightingMixFactor": 0,
    },
    "plain": {"shadeColorFactor": SHADE},
    "flat": {"shadeColorFactor": [1, 1, 1]},
}
META = {
    "name": "Hex",
    "version": "1",
    "authors": ["Hexflow"],
    "licenseUrl": "https://vrm.dev/licenses/1.0/",
    "avatarPermission": "everyone",
    "commercialUsage": "corporation",
    "creditNotation": "unnecessary",
    "allowRedistribution": True,
    "modification": "allowModificationRedistribution",
}
COMPONENTS = {"u1": 5121, "<u2": 5123, "<f4": 5126}
VERTICES, INDICES = 34962, 34963


class Buffer:
    """The file's binary chunk, and the tables that describe it."""

    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict] = []
        self.accessors: list[dict] = []

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, values, dtype: str = "<f4", target: int | None = VERTICES, **more) -> int:
        values = np.asarray(values).astype(dtype)
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values[0].size]
        if kind == "VEC3":
            more |= {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        layout = {"componentType": COMPONENTS[dtype], "count": len(values), "type": kind}
        self.accessors.append({"bufferView": self.view(values.tobytes(), target)} | layout | more)
        return len(self.accessors) - 1


def _influences(piece: Part) -> tuple[np.ndarray, np.ndarray]:
    """Four bones a point, with weights in bytes that add up to exactly 255."""
    spare = (0, 4 - len(piece.weights))
    running = np.floor(np.cumsum(list(piece.weights.values()), 0) * 255 + 0.499)
    weights = np.pad(np.diff(running, axis=0, prepend=0).T, ((0, 0), spare))
    return np.pad([NODE[bone] for bone in piece.weights], spare) * (weights > 0), weights


def _mesh(buffer: Buffer, parts: list[Part], shapes: dict[str, list[Part]]) -> dict:
    primitives = []
    for index, material in enumerate(MATERIALS):
        if not (chosen := [p for p in parts if p.material == material]):
            continue
        points = np.concatenate([p.points for p in chosen])
        starts = np.cumsum([0] + [len(p.points) for p in chosen[:-1]])
        triangles = np.concatenate([p.triangles + s for p, s in zip(chosen, starts, strict=True)])
        joints, weights = map(np.concatenate, zip(*map(_influences, chosen), strict=True))
        primitive = {
            "material": index,
            "indices": buffer.add(triangles.ravel(), "<u2", INDICES),
            "attributes": {
                "POSITION": buffer.add(points),
                "NORMAL": buffer.add(np.concatenate([p.normals for p in chosen])),
                "TEXCOORD_0": buffer.add(np.concatenate([p.uv for p in chosen])),
                "JOINTS_0": buffer.add(joints, "u1"),
                "WEIGHTS_0": buffer.add(weights, "u1", normalized=True),
            },
        }
        for shape in shapes.values():
            moved = np.concatenate([p.points for p in shape if p.material == material])
            primitive.setdefault("targets", []).append({"POSITION": buffer.add(moved - points)})
        primitives.append(primitive)
    return {"primitives": primitives} | ({"extras": {"targetNames": [*shapes]}} if shapes else {})


def _material(name: str) -> dict:
    toon = {
        "specVersion": "1.0",
        "shadeMultiplyTexture": {"index": 0},
        "shadingToonyFactor": 0.92,
        "shadingShiftFactor": -0.05,
    }
    return {
        "name": name,
        "doubleSided": name == "flat",
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0},
        "extensions": {"VRMC_materials_mtoon": toon | MATERIALS[name]},
    }


def _nodes() -> list[dict]:
    nodes = []
    for name, (parent, place) in BONES.items():
        offset = np.subtract(place, BONES[parent][1] if parent else 0.0)
        children = [NODE[child] for child, (above, _) in BONES.items() if above == name]
        node = {"name": name, "translation": offset.round(6).tolist()}
        nodes.append(node | ({"children": children} if children else {}))
    return nodes + [{"name": name, "mesh": i, "skin": 0} for i, name in enumerate(["Body", "Face"])]


def _expressions() -> dict:
    preset: dict[str, dict] = {"neutral": {}}
    for index, name in enumerate(SHAPES):
        preset[name] = {"morphTargetBinds": [{"node": FACE_NODE, "index": index, "weight": 1}]}
        if name in face.EMOTIONS:
            # A full blink on top of lowered lids would cross them; speech must never be muted.
            preset[name] |= {"overrideBlink": "blend", "overrideMouth": "none"}
    return {"custom": {"smirk": preset.pop("smirk")}, "preset": preset}


def _avatar() -> dict:
    ranges = {"HorizontalInner": 4, "HorizontalOuter": 5, "VerticalDown": 4, "VerticalUp": 4}
    return {
        "specVersion": "1.0",
        "meta": META,
        "humanoid": {"humanBones": {name: {"node": NODE[name]} for name in HUMANOID}},
        "expressions": _expressions(),
        "lookAt": {"type": "bone", "offsetFromHeadBone": [0, 0.122, 0.14]}
        | {f"rangeMap{way}": {"inputMaxValue": 45, "outputScale": n} for way, n in ranges.items()},
    }


def _springs() -> dict:
    springs = []
    for name, (stiffness, bones) in SPRINGS.items():
        joints = [{"node": NODE[bone], "stiffness": stiffness, "dragForce": 0.45} for bone in bones]
        springs.append({"name": name, "joints": joints})
    return {"specVersion": "1.0", "springs": springs}


def build() -> bytes:
    buffer = Buffer()
    unbind = np.tile(np.eye(4), (len(BONES), 1, 1))
    unbind[:, 3, :3] = [np.negative(place) for _, place in BONES.values()]
    shapes = {name: face.moving(numbers) for name, numbers in SHAPES.items()}
    document = {
        "asset": {"version": "2.0", "generator": "Hexflow scripts/goblin"},
        "extensionsUsed": ["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon"],
        "extensions": {"VRMC_vrm": _avatar(), "VRMC_springBone": _springs()},
        "scene": 0,
        "scenes": [{"nodes": [NODE["hips"], FACE_NODE - 1, FACE_NODE]}],
        "nodes": _nodes(),
        "meshes": [
            _mesh(buffer, body() + head() + face.still(), {}),
            _mesh(buffer, face.moving(face.Face()), shapes),
        ],
        "skins": [
            {"joints": [*NODE.values()], "inverseBindMatrices": buffer.add(unbind, target=None)}
        ],
        "materials": [_material(name) for name in MATERIALS],
        "images": [{"bufferView": buffer.view(palette.png()), "mimeType": "image/png"}],
        # Linear with no mipmaps, which would mix the palette's rows.
        "samplers": [{"magFilter": 9729, "minFilter": 9729, "wrapS": 33071, "wrapT": 33071}],
        "textures": [{"source": 0, "sampler": 0}],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
