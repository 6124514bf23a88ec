"""Still pictures, read within bounds and made small enough for a topic."""

import io
import warnings
from typing import IO, TYPE_CHECKING

from hexflow.errors import HexflowError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGAPIXELS = 50
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
# In base64 and sealed, this stays under Kafka's megabyte.
_MOST_BYTES = 500_000


class BadPicture(HexflowError):
    pass


def open_picture(file: IO[bytes]) -> "Image":
    """In RGB, and turned as the camera was held."""
    from PIL import Image, ImageOps

    too_large = BadPicture(f"it has more than {MOST_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:
                raise too_large
            return ImageOps.exif_transpose(image).convert("RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadPicture("it is damaged, or not a JPEG, PNG, WebP, GIF, BMP or TIFF") from error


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
