"""The texts that one editor page holds, and whether anyone else has changed them since it was opened."""

from collections.abc import Callable, Mapping

from courses.authoring.history import Diff, text_diff
from exercises.folders import digest
from exercises.submissions import Refused


def _digest_of(text: str) -> str:
    return digest(text.encode())


class EditSession:
    """The texts on one editor page.

    Each is posted back as `text:NAME`, with the digest of what was opened.
    """

    def __init__(
        self,
        current: Mapping[str, str],
        posted: Mapping[str, str],
        accepts: Callable[[str], object] = lambda _: False,
    ) -> None:
        """Merge the posted texts over the current ones. `accepts` says which new names the page may add."""
        self.current = {name: _lines(text) for name, text in current.items()}
        brought = {key[5:]: _lines(posted[key]) for key in posted if key.startswith("text:")}
        self.texts = self.current | {
            name: text for name, text in brought.items() if name in current or accepts(name)
        }
        self._opened = {name: posted.get(f"opened:{name}") or self._now(name) for name in self.texts}
        self.clashes: list[Diff] = []
        self.error = ""
        self.status = 200

    def _now(self, name: str) -> str:
        return _digest_of(self.current.get(name, ""))

    @property
    def digests(self) -> dict[str, str]:
        return {name: self._opened.get(name) or self._now(name) for name in self.texts}

    @property
    def edited(self) -> dict[str, str]:
        return {name: text for name, text in self.texts.items() if _digest_of(text) != self.digests[name]}

    def save_edits(self, write: Callable[[dict[str, str]], object]) -> bool:
        """Write the edited texts, and return whether that worked.

        If it did not, the page shows why and keeps everything that was typed.
        """
        edited = self.edited
        for name, text in edited.items():
            if self._now(name) not in (self.digests[name], _digest_of(text)):
                self.clashes.append(text_diff(name, self.current.get(name, ""), text))
                # They have now been shown the other version, so saving again replaces it knowingly.
                self._opened[name], self.status = self._now(name), 409
        if not self.clashes:
            try:
                write(edited)
            except Refused as error:
                self.error, self.status = str(error), error.status
        return self.status == 200


def _lines(text: str) -> str:
    """Normalise line endings and drop NULs, as a browser's text box does."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
