"""What an operator can set, through `FOLDWISE_*` environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated

import dj_database_url
from platformdirs import user_data_path
from pydantic import (
    AnyHttpUrl,
    AnyUrl,
    BeforeValidator,
    Field,
    IPvAnyNetwork,
    UrlConstraints,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Mail by STARTTLS, by TLS from the first byte, and with no encryption.
MAIL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


def _words(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FOLDWISE_", env_ignore_empty=True, hide_input_in_errors=True
    )

    data: Path = user_data_path("foldwise")
    database_url: str = ""
    broker_url: str = ""
    # The address that people type. Without it the site answers on loopback names only.
    url: AnyHttpUrl | None = None
    secret_key: str | None = Field(None, min_length=50)
    debug: bool = False
    log_jobs: bool = True
    # The proxies whose X-Forwarded-For and X-Forwarded-Proto headers are trusted.
    proxies: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_words)] = [
        ip_network("127.0.0.1"),
        ip_network("::1"),
    ]
    daily_upload_mb: int = Field(1000, ge=100)
    cache_mb: int = Field(400, ge=0)

    mail_url: (
        Annotated[AnyUrl, UrlConstraints(allowed_schemes=list(MAIL_PORTS), host_required=True)] | None
    ) = None
    mail_from: str = ""

    oidc_issuer: AnyHttpUrl | None = None
    oidc_client_id: str = ""
    oidc_client_secret: str = ""
    oidc_name: str = "your campus account"
    # No claim is trusted by default, as some providers let people edit their `preferred_username`.
    oidc_username_claim: str = ""
    # With commas between. What precedes one of these in an address is a campus username.
    oidc_domains: str = ""

    @field_validator("oidc_issuer")
    @classmethod
    def _encrypted(cls, issuer: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if issuer and issuer.scheme != "https" and issuer.host not in LOOPBACK:
            raise ValueError("it must start with https://")
        return issuer

    @field_validator("mail_url")
    @classmethod
    def _keeps_its_password(cls, url: AnyUrl | None) -> AnyUrl | None:
        if url and url.scheme == "smtp+plain" and url.password and url.host not in LOOPBACK:
            raise ValueError(
                "smtp+plain:// would send the password unencrypted: leave it out, or use smtp://"
            )
        return url

    @field_validator("mail_from", "oidc_client_id", "oidc_client_secret")
    @classmethod
    def _given_together(cls, value: str, info: ValidationInfo) -> str:
        main = "mail_url" if info.field_name == "mail_from" else "oidc_issuer"
        if info.data.get(main) and not value:
            raise ValueError(f"it is needed with FOLDWISE_{main.upper()}")
        return value

    @field_validator("database_url")
    @classmethod
    def _readable(cls, url: str) -> str:
        with suppress(ValueError):
            if not url or dj_database_url.parse(url)["ENGINE"].endswith((".postgresql", ".sqlite3")):
                return url
        raise ValueError("write postgresql://USER:PASSWORD@HOST/NAME, with punctuation percent-encoded")

    @field_validator("data")
    @classmethod
    def _private_folder(cls, folder: Path) -> Path:
        folder = folder.expanduser().resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def campus_apps(self) -> list[dict[str, object]]:
        """Return the campus's provider, if there is one, as allauth describes it."""
        app: dict[str, object] = {
            "provider_id": "campus",
            "name": self.oidc_name,
            "client_id": self.oidc_client_id,
            "secret": self.oidc_client_secret,
            "settings": {
                "server_url": str(self.oidc_issuer).rstrip("/"),
                "oauth_pkce_enabled": True,
                "username_claim": self.oidc_username_claim,
                "domains": self.oidc_domains.lower().replace(",", " ").replace("@", " ").split(),
            },
        }
        return [app] if self.oidc_issuer else []

    def signing_key(self) -> str:
        """Return the key that signs sessions: given, or made on first use and kept in the data folder."""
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
