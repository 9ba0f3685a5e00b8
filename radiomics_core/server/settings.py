"""How the dashboard is served, and which ways of serving it are refused."""

import os
from ipaddress import ip_address
from typing import ClassVar, Self
from urllib.parse import urlsplit

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings, setting

_PREFIX = "RADIOMICS_WORKBENCH_"


class ServerSettings(Settings):
    """Each can also be given as RADIOMICS_WORKBENCH_<NAME>, which is how `streamlit run` gets them."""

    topic: ClassVar[str] = "Dashboard"

    access: str = setting(
        "none",
        "Access control",
        "none (this computer only), key (one generated key for a team) or oidc (personal logins).",
        choices={"none": "None", "key": "Access key", "oidc": "OpenID Connect"},
    )
    url: str | None = setting(None, "Address", "The address that users type, if there is a reverse proxy.")
    workers: int | None = setting(None, "Workers", "Cores for runs; all by default.", bounds=(1, 1024))
    scheduler: str | None = setting(None, "Cluster", "Address of a Dask scheduler to run on.")

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: os.environ.get(_PREFIX + name.upper()) for name in cls.model_fields}
        return cls(**{name: value for name, value in given.items() if value})

    def as_environment(self) -> dict[str, str]:
        return {_PREFIX + name.upper(): str(value) for name, value in self if value is not None}

    @property
    def origin(self) -> str | None:
        return self.url and self.url.rstrip("/").lower()

    def check(self, address: str | None) -> None:
        """`address` is the one to listen on; None is all of them."""
        url = urlsplit(self.origin or "http://localhost")
        if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
            raise InputError(
                f"--url takes an address with no path, like https://radiomics.example.org, not {self.url}."
            )
        for host in address, url.hostname:
            if self.access == "none" and not is_loopback(host):
                raise InputError(
                    f"Other computers could reach patient data at {host or 'any address'}, so the dashboard needs "
                    f"access control. Add --access key or --access oidc (or set {_PREFIX}ACCESS)."
                )


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
