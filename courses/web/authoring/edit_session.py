"""The texts that one editor page holds, and whether anyone else has changed them since it was opened."""

from collections.abc import Callable, Mapping

from courses.authoring.history import Diff, text_diff
from exercises.folders import digest
from exercises.submissions import Refused


def _mark(text: str) -> str:
    return digest(text.encode())


class Desk:
    """The page posts each text back as `text:NAME`, beside the mark of what it first showed."""

    def __init__(
        self,
        current: Mapping[str, str],
        posted: Mapping[str, str],
        accepts: Callable[[str], object] = lambda _: False,
    ) -> None:
        """`accepts` says which names, beside those of `current`, the page may bring."""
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
        return _mark(self.current.get(name, ""))

    @property
    def marks(self) -> dict[str, str]:
        return {name: self._opened.get(name) or self._now(name) for name in self.texts}

    @property
    def edited(self) -> dict[str, str]:
        return {name: text for name, text in self.texts.items() if _mark(text) != self.marks[name]}

    def hand_in(self, write: Callable[[dict[str, str]], object]) -> bool:
        """Write what was edited. If that cannot be, the page shows why and still holds all that was typed."""
        edited = self.edited
        for name, text in edited.items():
            if self._now(name) not in (self.marks[name], _mark(text)):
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
    """As a browser's text box gives it back."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
