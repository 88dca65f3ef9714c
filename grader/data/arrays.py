"""Pictures and other arrays as a data set: one array for each row, beside a table of their labels."""

import base64
import io
import re
import warnings
from collections import defaultdict
from hashlib import blake2b
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from grader.archives import is_zip, read_zip
from grader.data.spec import DataSpec
from grader.results import Unreadable
from grader.tables.columns import ARRAY_COLUMN

MAX_PICTURES = 100_000
MAX_BYTES = 500_000_000
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
PICTURE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")
THUMBNAIL_PIXELS = 96
# As in x_train and val_images.
_PART_IN_NAME = re.compile(r"^(train|test|val|valid)_|_(train|test|val|valid)$", re.IGNORECASE)


def read_arrays(content: bytes, data: DataSpec) -> tuple[pd.DataFrame, np.ndarray] | None:
    """Return the table and the arrays of an .npz or a zip of pictures, or None for any other file.

    The table's one feature is each array's digest, by which rows are split and recognised when mended.
    """
    if not (is_zip(content) and str(data.file).lower().endswith((".npz", ".zip"))):
        return None
    files = read_zip(content, max_entries=MAX_PICTURES, max_bytes=MAX_BYTES)
    pictures = {name: each for name, each in sorted(files.items()) if name.lower().endswith(PICTURE_SUFFIXES)}
    if any(name.endswith(".npy") for name in files):
        columns, arrays = _from_npz(files)
    elif len(pictures) * 2 > len(files):
        columns, arrays = _from_pictures(pictures, data)
    else:
        return None
    digests = [blake2b(np.ascontiguousarray(each).data, digest_size=8).hexdigest() for each in arrays]
    return pd.DataFrame({ARRAY_COLUMN: [f"#{digest}" for digest in digests], **columns}), arrays


def _from_npz(files: dict[str, bytes]) -> tuple[dict[str, Any], np.ndarray]:
    pieces = defaultdict(list)
    for filename, content in sorted(files.items(), key=lambda file: _part_in(file[0])):
        name = filename.removesuffix(".npy")
        try:
            array = np.load(io.BytesIO(content), allow_pickle=False)
        except (ValueError, EOFError, MemoryError) as error:
            raise Unreadable(
                f"The array `{name}` is damaged or holds Python objects. Save numbers or, for text, "
                "`array.astype(str)`."
            ) from error
        if array.ndim:
            pieces[_PART_IN_NAME.sub("", name)].append(array[:, 0] if array.shape[1:] == (1,) else array)
    try:
        named = {name: np.concatenate(arrays) for name, arrays in pieces.items()}
    except (ValueError, TypeError) as error:
        raise Unreadable("The training and test arrays have different shapes or types.") from error
    wide = [name for name, array in named.items() if array.ndim > 1]
    if len(wide) != 1:
        shapes = ", ".join(f"`{name}` {array.shape}" for name, array in list(named.items())[:8])
        raise Unreadable(
            "An .npz needs one array of two or more dimensions, with an entry for each row, and a flat array "
            f"of labels (not one-hot). It holds {shapes or 'none'}."
        )
    arrays = named.pop(wide[0])
    if arrays.dtype.kind not in "biuf" or not arrays.size:
        raise Unreadable(f"The array `{wide[0]}` must hold numbers, but its type is {arrays.dtype}.")
    columns = {
        name: np.char.decode(each, errors="replace") if each.dtype.kind == "S" else each
        for name, each in named.items()
        if len(each) == len(arrays)
    }
    if not columns:
        raise Unreadable(f"The .npz has no array of labels, with one for each of its {len(arrays):,} rows.")
    return columns, arrays


def _part_in(filename: str) -> str:
    found = _PART_IN_NAME.search(filename.removesuffix(".npy"))
    return found[0].strip("_").lower() if found else ""


def _from_pictures(files: dict[str, bytes], data: DataSpec) -> tuple[dict[str, Any], np.ndarray]:
    classes = [PurePosixPath(name).parent.name for name in files]
    if "" in classes:
        loose = list(files)[classes.index("")]
        raise Unreadable(f"Each picture must be in a folder that is named for its class, but {loose} is not.")
    pictures: list[np.ndarray] = []
    for name, content in files.items():
        pictures.append(picture := _read_picture(name, content, data.image_size))
        if picture.shape != pictures[0].shape:
            sizes = [f"{each.shape[1]} by {each.shape[0]}" for each in (picture, pictures[0])]
            raise Unreadable(
                f"{name} is {sizes[0]}, but {next(iter(files))} is {sizes[1]}. Set `data.image_size` to crop "
                "and scale them all to one size."
            )
        if picture.size * len(files) > MAX_BYTES:
            raise Unreadable(
                f"The pictures expand to more than {MAX_BYTES / 1e6:g} MB. Set a smaller `data.image_size`."
            )
    arrays = np.stack(pictures)
    is_grey = all((each == each[..., :1]).all() for each in arrays)
    return {data.target: classes}, np.ascontiguousarray(arrays[..., 0]) if is_grey else arrays


def _read_picture(name: str, content: bytes, size: int | None) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content), formats=PICTURE_FORMATS))
            if picture.mode.startswith("I;16"):
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            if picture.has_transparency_data:
                picture = Image.alpha_composite(
                    Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
                )
            picture = picture.convert("RGB")
            return np.asarray(ImageOps.fit(picture, (size, size)) if size else picture)
    except Exception as error:  # Pillow passes on whatever its decoders raise.
        raise Unreadable(f"{name} is damaged, too large or not a picture. Replace or remove it.") from error


def thumbnail(array: np.ndarray) -> str:
    """Return a PNG in base64, or "" if the array does not have the shape of a picture."""
    if array.ndim == 3 and array.shape[0] in (1, 3) and array.shape[2] > 4:
        array = np.moveaxis(array, 0, 2)
    if array.shape[2:] == (1,):
        array = array[..., 0]
    if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or min(array.shape[:2]) < 4:
        return ""
    if array.dtype != np.uint8 or array.max() < 32:
        levels = np.nan_to_num(array.astype(float), posinf=0, neginf=0)
        array = (255 * (levels - levels.min()) / (np.ptp(levels) or 1)).astype(np.uint8)
    picture = Image.fromarray(array)
    picture.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    picture.save(content := io.BytesIO(), "PNG")
    return base64.b64encode(content.getvalue()).decode()
