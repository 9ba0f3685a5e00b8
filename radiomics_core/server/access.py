"""Who a request comes from."""

import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from radiomics_core.base.errors import InputError
from radiomics_core.server.notices import notice
from radiomics_core.workspace.store import ACCESS_KEY
from radiomics_core.workspace.transaction import write_private

_COOKIE = "radiomics_workbench_access"
_SIGNED_IN_SECONDS = 30 * 24 * 3600
_SHORTEST_KEY = 20
_LONGEST_FORM = 1000


@dataclass(frozen=True)
class User:
    owner: str  # whose work they see
    seat: str  # who they are in the queue
    name: str = ""


LOCAL_USER = User("local", "local")


class Access:
    """No login: whoever is at this computer."""

    def user(self, cookies: Mapping[str, str]) -> User | None:
        return LOCAL_USER

    def sign_in_page(self) -> Response:
        return RedirectResponse("/", 303)

    async def sign_in(self, request: Request) -> Response:
        return RedirectResponse("/", 303)

    def sign_out(self) -> Response:
        return RedirectResponse("/", 303)


class KeyAccess(Access):
    """Everyone who has the key shares the local user's work. A new key signs them all out."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / ACCESS_KEY
        if not self.path.exists():
            write_private(self.path, f"{secrets.token_urlsafe(24)}\n".encode())
        self._key = self.path.read_text().strip()
        if len(self._key) < _SHORTEST_KEY:
            raise InputError(f"The key in {self.path} is too short. Delete that file to have a new key made.")
        self._signer = URLSafeTimedSerializer(self._key, salt=_COOKIE)

    def user(self, cookies: Mapping[str, str]) -> User | None:
        try:
            return User(LOCAL_USER.owner, self._signer.loads(cookies.get(_COOKIE, ""), _SIGNED_IN_SECONDS))
        except BadData:
            return None

    def sign_in_page(self, text: str = "Enter your team's access key.") -> Response:
        return notice(text, 401, form="key")

    async def sign_in(self, request: Request) -> Response:
        if (
            request.method != "POST"
            or int(request.headers.get("content-length", _LONGEST_FORM)) >= _LONGEST_FORM
        ):
            return self.sign_in_page()
        async with request.form() as form:
            given = str(form.get("key", "")).strip()
        if not hmac.compare_digest(given.encode(), self._key.encode()):
            return self.sign_in_page("That is not the access key. Ask whoever runs this server for it.")
        response = RedirectResponse("/", 303)
        seat = self._signer.dumps(secrets.token_hex(12))
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(_COOKIE, seat, _SIGNED_IN_SECONDS, httponly=True, secure=secure)
        return response

    def sign_out(self) -> Response:
        response = super().sign_out()
        response.delete_cookie(_COOKIE)
        return response
