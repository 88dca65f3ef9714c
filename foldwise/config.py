"""What an operator can set, through `FOLDWISE_*` environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path
from pydantic import AnyHttpUrl, Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FOLDWISE_", env_ignore_empty=True)

    data: Path = user_data_path("foldwise")
    database_url: str = ""
    broker_url: str = ""
    # The address that people type. Without it the site answers on loopback names only.
    url: AnyHttpUrl | None = None
    secret_key: str | None = Field(None, min_length=50)
    debug: bool = False

    @field_validator("data")
    @classmethod
    def _private_folder(cls, folder: Path) -> Path:
        folder = folder.expanduser().resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def signing_key(self) -> str:
        """The key that signs sessions: given, or made on first use and kept in the data folder."""
        if self.secret_key:
            return self.secret_key
        path = self.data / "secret-key"
        if not path.exists():
            # Linked into place whole, so that processes which start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=self.data) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.link(draft.name, path)
        return path.read_text()
