"""Opens an uploaded PDF or picture, and draws its pages afresh as plain pictures."""

import io
import math

import pypdfium2
from PIL import Image, ImageOps

from grader.results import Unreadable

# An A4 page at 190 dots an inch.
PIXELS = 3_500_000
LONGEST_SIDE = 16_000

_opened: pypdfium2.PdfDocument | Image.Image


def open_pdf(content: bytes) -> bytes:
    """Return the number of pages."""
    global _opened
    try:
        _opened = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("is protected by a password. Export it again without one.") from None
        raise Unreadable("is damaged or incomplete. Export it again.") from None
    # Without this, what was typed into a form's fields is not drawn.
    _opened.init_forms()
    return str(len(_opened)).encode()


def open_pictures(content: bytes) -> bytes:
    global _opened
    try:
        picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
        scale = min(1, _scale(*picture.size))
        picture.thumbnail((math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        _opened = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise Unreadable("has too many pixels. Make it smaller.") from None
    except (OSError, SyntaxError, ValueError):
        raise Unreadable("is damaged or incomplete. Save it again.") from None
    return b"1"


def draw(index: int) -> bytes:
    """Return a page of the open file as a JPEG."""
    if isinstance(_opened, Image.Image):
        drawn = Image.alpha_composite(Image.new("RGBA", _opened.size, "white"), _opened)
    else:
        page = _opened[index]
        drawn = page.render(scale=_scale(*page.get_size())).to_pil()
        page.close()
    drawn.convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=75)
    return jpeg.getvalue()


def _scale(width: float, height: float) -> float:
    return min(math.sqrt(PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
