import io
import subprocess
import sys

import pytest
from PIL import Image

from hexflow.models.pictures import BadPicture, open_picture

_ORIENTATION, _TURNED_RIGHT = 0x0112, 6
_QUICKLY = {"compress_level": 1, "method": 0}
_PEAK_MEGABYTES = """
import re, sys
from hexflow.models.pictures import as_jpeg, open_picture
as_jpeg(open_picture(open(sys.argv[1], "rb")))
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""


def saved(kind, mode="RGB", size=(4000, 2200), **options):
    """White, with its left half black."""
    picture = Image.new("L", size, 255)
    picture.paste(0, (0, 0, size[0] // 2, size[1]))
    picture.convert(mode).save(file := io.BytesIO(), kind, **_QUICKLY, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("JPEG", mode) for mode in ("RGB", "L", "CMYK")),
        *(("PNG", mode) for mode in ("RGBA", "LA", "P", "1")),
        *((kind, "RGB") for kind in ("WEBP", "TIFF", "BMP")),
        ("GIF", "L"),
    ],
)
def test_a_large_picture_comes_smaller_and_alike(kind, mode):
    picture = open_picture(io.BytesIO(saved(kind, mode)))

    assert (picture.mode, picture.size) == ("RGB", (2560, 1408))
    assert max(picture.getpixel((100, 700))) < 50 < 230 < min(picture.getpixel((2400, 700)))


def test_it_is_turned_as_the_camera_was_held():
    exif = Image.Exif()
    exif[_ORIENTATION] = _TURNED_RIGHT

    picture = open_picture(io.BytesIO(saved("JPEG", exif=exif)))

    assert picture.size == (1408, 2560)
    assert picture.getpixel((700, 100)) == (0, 0, 0)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_half_of_one_is_refused(kind):
    content = saved(kind)

    with pytest.raises(BadPicture, match="damaged"):
        open_picture(io.BytesIO(content[: len(content) // 2]))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_49_megapixels_take_less_memory_than_one_whole_copy(tmp_path, kind):
    (file := tmp_path / "large").write_bytes(saved(kind, size=(7000, 7000)))

    peak = subprocess.check_output([sys.executable, "-c", _PEAK_MEGABYTES, file])

    assert int(peak) < 7000 * 7000 * 4 // 2**20
