"""Still pictures, read within bounds and made small enough for a topic."""

import io
import warnings
from typing import IO, TYPE_CHECKING

from hexflow.errors import HexflowError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGAPIXELS = 50
# Nothing reads more of a picture than this.
_LONGEST_SIDE = 2560
_MOST_PIXELS_DECODED_WHOLE = 3840 * 2160
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
# In base64 and sealed, this stays under Kafka's megabyte.
_MOST_BYTES = 500_000


class BadPicture(HexflowError):
    pass


def open_picture(file: IO[bytes]) -> "Image":
    """In RGB, turned as the camera was held, and no larger than a 4K screen."""
    from PIL import Image, ImageOps

    too_large = BadPicture(f"it has more than {MOST_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:
                raise too_large
            if image.width * image.height > _MOST_PIXELS_DECODED_WHOLE:
                if image.format != "BMP":
                    file.seek(0)
                    return _decoded_small(file.read())
                # libvips reads no BMP.
                image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            return ImageOps.exif_transpose(image).convert("RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadPicture("it is damaged, or not a JPEG, PNG, WebP, GIF, BMP or TIFF") from error


def _decoded_small(content: bytes) -> "Image":
    """libvips shrinks as it decodes. Pillow would hold a whole WebP in memory four times."""
    import pyvips
    from PIL import Image

    # Its cache would keep the picture after it was forgotten.
    pyvips.cache_set_max(0)
    try:
        small = pyvips.Image.thumbnail_buffer(
            content, _LONGEST_SIDE, option_string="fail_on=truncated"
        )
        rgb = small.colourspace("srgb")[:3]
        return Image.frombytes("RGB", (rgb.width, rgb.height), rgb.write_to_memory())
    except pyvips.Error as error:
        raise ValueError("libvips cannot decode it") from error


def as_jpeg(image: "Image", longest_side: int = 1024) -> bytes:
    """Without the original's metadata, which may say where it was taken."""
    small = image.copy()
    small.info.clear()
    while True:
        small.thumbnail((longest_side, longest_side))
        small.save(out := io.BytesIO(), "JPEG", quality=80)
        if out.tell() <= _MOST_BYTES:
            return out.getvalue()
        longest_side = longest_side * 3 // 4
