import io
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """Return a zip of these files, given as bytes or text by path."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return stream.getvalue()
