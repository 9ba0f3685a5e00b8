"""The one door to the server. Every HTTP request and WebSocket passes through it before Streamlit sees it."""

import gzip
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from radiomics_core.server.access import Access
from radiomics_core.server.notices import notice
from radiomics_core.server.settings import ServerSettings, is_loopback
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import shared_page

LINK_PATH = "/shared/"
_WITHOUT_LOGIN = ("/_stcore/health", "/auth/login", "/auth/logout", "/oauth2callback")
_SWITCHED_OFF = ("/_stcore/metrics", "/_stcore/agent")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host")
_HEADERS = {
    # The browser itself refuses any request to another host.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LINK_HEADERS = {
    # The sandbox gives the page an origin of its own, so it cannot act as the user who opens it.
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data: blob:; frame-ancestors 'none'; sandbox allow-scripts allow-downloads allow-modals",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
    "Vary": "Accept-Encoding",
}


class Gate:
    """Passes a request on with its user in `scope["user"]`, or answers it itself."""

    def __init__(self, app: ASGIApp, settings: ServerSettings, access: Access, store: Store) -> None:
        self._app, self._settings, self._access, self._store = app, settings, access, store

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        refusal = self._refusal(connection)
        scope["user"] = self._access.user(connection.cookies)
        if scope["type"] == "websocket":
            if refusal or not scope["user"]:
                return await WebSocketClose(1008)(scope, receive, send)
            # If a proxy has changed Host, Streamlit would ask an outside service whether the origin is its own.
            if origin := connection.headers.get("origin"):
                MutableHeaders(scope=scope)["host"] = urlsplit(origin).netloc
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if scope["path"].startswith("/media/"):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        answer = notice(refusal, 403) if refusal else await self._own_answer(Request(scope, receive))
        return await (answer or self._app)(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> str | None:
        """Stops other web sites from using the visitor's browser to get in."""
        headers, public = connection.headers, self._settings.origin
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        local = is_loopback(_hostname(host))
        if self._settings.access == "none":
            listening_on, _ = connection.scope.get("server") or (None, None)
            if not (local and is_loopback(listening_on)) or any(name in headers for name in _PROXY_HEADERS):
                return "This dashboard has no access control, so it opens only on its own computer, at localhost."
        elif public and not local and _hostname(host) != urlsplit(public).hostname:
            return "This is not the dashboard's address."
        if origin is not None and origin not in (public, f"http://{host}", f"https://{host}"):
            return "Requests from other web sites are refused."
        return None

    async def _own_answer(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path.startswith(LINK_PATH):
            return await run_in_threadpool(self._shared_page, request, path.removeprefix(LINK_PATH))
        if path == "/sign-in":
            return await self._access.sign_in(request)
        if path == "/sign-out":
            return self._access.sign_out()
        if not request.user and path not in _WITHOUT_LOGIN:
            return self._access.sign_in_page()
        if path.startswith(_SWITCHED_OFF):
            return notice("There is nothing at this address.", 404)
        return None

    def _shared_page(self, request: Request, link_id: str) -> Response:
        packed = shared_page(self._store, link_id)
        if packed is None:
            return notice("This link has been revoked, or is incomplete. Ask its sender for a new one.", 404)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return HTMLResponse(packed, headers=_LINK_HEADERS | {"Content-Encoding": "gzip"})
        return HTMLResponse(gzip.decompress(packed), headers=_LINK_HEADERS)


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
