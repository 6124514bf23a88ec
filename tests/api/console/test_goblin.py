"""The default avatar's file, and the script that makes it."""

import json
import struct

import numpy as np

from scripts.goblin.vrm import FILE, build

STALE = "run `python -m scripts.goblin`"


def read(data):
    """The document, the values of each accessor, and the texture."""
    magic, version, size, length = struct.unpack_from("<4sIII", data)
    assert (magic, version, size) == (b"glTF", 2, len(data))
    document, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    views = [binary[v["byteOffset"] :][: v["byteLength"]] for v in document["bufferViews"]]
    types = {5121: "u1", 5123: "<u2", 5126: "<f4"}
    arrays = [
        np.frombuffer(views[a["bufferView"]], types[a["componentType"]]).reshape(a["count"], -1)
        for a in document["accessors"]
    ]
    return document, arrays, views[document["images"][0]["bufferView"]]


def test_the_committed_file_is_what_the_script_makes():
    (document, arrays, texture), (fresh, fresh_arrays, fresh_texture) = map(
        read, [FILE.read_bytes(), build()]
    )
    # The last digits of the bounds depend on the machine, as the arrays' own do.
    for accessor in document["accessors"] + fresh["accessors"]:
        accessor.update(min=None, max=None)
    assert (document, texture) == (fresh, fresh_texture), STALE
    for old, new in zip(arrays, fresh_arrays, strict=True):
        np.testing.assert_allclose(old, new, rtol=0, atol=1e-4, equal_nan=False, err_msg=STALE)


def test_she_has_the_bones_and_expressions_that_animation_needs():
    assert FILE.stat().st_size < 1_000_000
    document, arrays, _ = read(FILE.read_bytes())
    vrm = document["extensions"]["VRMC_vrm"]
    limbs = ["Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"]
    bones = {side + limb for side in ("left", "right") for limb in limbs}
    assert set(vrm["humanoid"]["humanBones"]) == bones | {"hips", "spine", "chest", "neck", "head"}
    springs = {spring["name"] for spring in document["extensions"]["VRMC_springBone"]["springs"]}
    assert {"leftEar", "rightEar", "leftTuft", "rightTuft"} <= springs

    expressions = vrm["expressions"]["preset"] | vrm["expressions"]["custom"]
    emotions = ["happy", "sad", "angry", "surprised", "relaxed", "smirk"]
    others = ["blink", "blinkLeft", "blinkRight", "aa", "ih", "ou", "ee", "oh"]
    assert set(expressions) == {"neutral", *emotions, *others}
    for name in emotions:
        assert expressions[name]["overrideBlink"] == "blend"
        assert expressions[name]["overrideMouth"] == "none"

    faces = []
    for name in emotions + others:
        [bind] = expressions[name]["morphTargetBinds"]
        parts = document["meshes"][document["nodes"][bind["node"]]["mesh"]]["primitives"]
        faces.append(np.vstack([arrays[p["targets"][bind["index"]]["POSITION"]] for p in parts]))
    faces.append(np.zeros_like(faces[0]))
    assert all(np.abs(a - b).max() > 0.004 for i, a in enumerate(faces) for b in faces[:i])
