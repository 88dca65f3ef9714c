"""Exporting a course to a folder or a zip, and loading one back."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.db import transaction
from pydantic import TypeAdapter, ValidationError

from courses.authoring.contents import Changes, Manifest, changes_between
from courses.authoring.drafts import Seen, change, draft_of, keep, keep_all, locked_draft
from courses.authoring.history import edits_since, verb
from courses.authoring.paths import COURSE
from courses.authoring.schemas import schema_files
from courses.authoring.yaml_edits import rewrite
from courses.models import Course, Member
from courses.models.authoring import Draft, Edit
from exercises.documents import Document
from exercises.faults import InvalidCourse
from exercises.folders import MAX_FILES, is_tooling, on_disk
from exercises.models import Blob
from exercises.submissions import Refused
from grader.archives import read_zip
from grader.decoding import decode
from grader.results import Unreadable

# Lists the blobs that an export held, which distinguishes a later local change from an outdated copy.
RECEIPT = ".foldwise/exported.json"
MAX_ZIP_EXPANDED_MB = 500


def read_receipt(content: bytes | None) -> Manifest:
    try:
        return TypeAdapter(dict[str, str]).validate_json(decode(content)) if content else {}
    except ValidationError:
        raise Unreadable(f"{RECEIPT} is damaged. Remove it, or export the course again.") from None


def receipt_in(root: Path) -> Manifest:
    return read_receipt((root / RECEIPT).read_bytes() if (root / RECEIPT).is_file() else None)


def unseen_edits(course: Course, draft: Draft, changes: Changes, receipt: Manifest) -> list[str]:
    """Describe the edits made in the browser that these changes would overwrite and never included."""
    unseen = _unseen(course, draft.manifest, {path: key for path, (_, key) in changes.items()}, receipt)
    return [f"{path}, by {edit.by}: {edit.message}" for path, edit in unseen.items()]


def _unseen(course: Course, site: Manifest, incoming: Seen, receipt: Manifest) -> dict[str, Edit]:
    at_risk = {
        path: key
        for path, key in incoming.items()
        if site.get(path) != key and not (receipt and site.get(path) == receipt.get(path))
    }
    trails = edits_since(course, at_risk)
    return {path: edits[0] for path, edits in trails.items() if edits and not edits[0].loaded}


@dataclass(frozen=True)
class Plan:
    """What loading a folder would do to its course."""

    changes: Changes
    overwritten: list[str]

    def lines(self) -> Iterator[str]:
        """Yield a summary, then each changed or removed file, and each added one unless there are many."""
        verbs = {path: verb(*keys) for path, keys in self.changes.items()}
        counts = Counter(verbs.values())
        yield "Files to be " + ", ".join(f"{what}: {count}" for what, count in sorted(counts.items())) + "."
        for path, what in verbs.items():
            if what != "added" or counts[what] <= 20:
                yield f"  {what:<8}{path}"


def plan_load(slug: str, manifest: Manifest, receipt: Manifest) -> Plan:
    """Return what loading the manifest would change. In a transaction, the plan holds until that ends."""
    if not (course := Course.objects.filter(slug=slug).first()):
        return Plan(changes_between({}, manifest), [])
    draft = (locked_draft if transaction.get_connection().in_atomic_block else draft_of)(course)
    changes = changes_between(draft.published, manifest)
    return Plan(changes, unseen_edits(course, draft, changes, receipt))


def _extras(manifest: Manifest) -> dict[str, bytes]:
    return {RECEIPT: json.dumps(manifest, indent=0, sort_keys=True).encode(), **schema_files()}


def write_zip(slug: str, manifest: Manifest, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, key in sorted(manifest.items()):
            archive.writestr(f"{slug}/{path}", Blob.read(key))
        for path, content in _extras(manifest).items():
            archive.writestr(f"{slug}/{path}", content)


def write_folder(course: Course, manifest: Manifest, root: Path) -> list[str]:
    """Bring a folder up to date, and return the paths that clash. Files that the site never had are kept."""
    root.mkdir(parents=True, exist_ok=True)
    local, had = on_disk(root).manifest, receipt_in(root)
    if local and COURSE not in local:
        raise Unreadable(f"{root} holds other files, and no {COURSE}. Name a new folder.")
    known = set(_every_version(course))
    changes = changes_between(local, manifest)
    own = {path for path, (mine, _) in changes.items() if mine and (path, mine) not in known}
    clashes = sorted(_unseen(course, manifest, {path: local[path] for path in own}, had))
    extras = _extras({path: key for path, key in manifest.items() if path not in clashes})
    for path in (*changes, *extras):
        if (root / path).resolve() != root.resolve() / path:
            raise Unreadable(f"{root / path} is behind a link, so nothing was written.")
    for path, (_, key) in changes.items():
        if path not in own:
            _put(root / path, Blob.read(key) if key else None)
    for path, content in extras.items():
        _put(root / path, content)
    return clashes


def _put(file: Path, content: bytes | None) -> None:
    if content is None:
        file.unlink()
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _every_version(course: Course) -> Iterator[tuple[str, str]]:
    for changes in course.edits.values_list("changes", flat=True).iterator(100):
        yield from ((path, key) for path, (_, key) in changes.items() if key)


def unzipped(content: bytes) -> tuple[dict[str, bytes], Manifest]:
    """Return a zipped course's files and its receipt, whether or not the zip holds their enclosing folder."""
    try:
        files = read_zip(content, max_entries=2 * MAX_FILES, max_bytes=MAX_ZIP_EXPANDED_MB * 10**6)
        roots = sorted(
            (path.removesuffix(COURSE) for path in files if f"/{path}".endswith(f"/{COURSE}")), key=len
        )
        if not roots or not all(root.startswith(roots[0]) for root in roots):
            raise Unreadable(f"The zip must hold one course: a folder with a {COURSE} in it.")
        files = {
            path.removeprefix(roots[0]): file for path, file in files.items() if path.startswith(roots[0])
        }
        receipt = read_receipt(files.get(RECEIPT))
    except Unreadable as error:
        raise Refused(str(error), 400) from None
    return {path: file for path, file in files.items() if not any(map(is_tooling, path.split("/")))}, receipt


def stored_as(slug: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """Store a course's files with this slug in course.yaml, and return their manifest."""
    manifest = keep_all(files)
    try:
        values = Document(COURSE, text := decode(files[COURSE])).values
    except InvalidCourse as error:
        raise Refused(str(error), 400) from None
    if values.get("slug") != slug:
        manifest[COURSE] = keep(COURSE, rewrite(text, values | {"slug": slug}))
    return manifest


def replace_draft(member: Member, content: bytes, overwrite: bool) -> Edit | None:
    files, receipt = unzipped(content)
    with transaction.atomic():
        draft = locked_draft(member.course)
        changes = changes_between(draft.manifest, stored_as(member.course.slug, files))
        if not overwrite and (unseen := unseen_edits(member.course, draft, changes, receipt)):
            listed = "\n".join(unseen[:20])
            raise Refused(f"The zip would overwrite edits that its files never had:\n{listed}", 409)
        return change(member, {path: key for path, (_, key) in changes.items()}, "Upload a zip")
