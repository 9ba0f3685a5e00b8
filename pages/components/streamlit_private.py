"""All that we need of Streamlit for which it has no public interface.

pyproject.toml pins its version, and tests/server/test_streamlit_private.py checks each of these against it.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from starlette.datastructures import Headers
from streamlit import user_info
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web.server.starlette import starlette_websocket
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

_ADDRESS_FIELDS = ("url", "favicon", "image", "icon_image")


def login_address() -> str:
    """`st.login` goes there, but only from a page's script."""
    return user_info.generate_login_redirect_url("default")


def signed_claims(cookies: Mapping[str, str]) -> dict[str, Any]:
    """What `st.user` holds, which only a page's script can read. Empty unless the signature is right."""
    signed = starlette_websocket._get_signed_cookie_with_chunks(dict(cookies), USER_COOKIE_NAME)
    return json.loads(signed or "{}")


def session_to_resume(headers: Headers) -> str | None:
    """The session that a WebSocket asks for."""
    *_, session = starlette_websocket._parse_subprotocols(headers)
    return session


def handed_out(payload: bytes) -> tuple[str, list[str]]:
    """The new session, if any, and the files' addresses in a message to the browser."""
    message = ForwardMsg.FromString(payload)
    addresses = list(_addresses(message)) if b"/media/" in payload else []
    return message.new_session.initialize.session_id, addresses


def release_upload(upload: UploadedFile) -> None:
    """Streamlit would hold it in memory for as long as the tab stays open."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def _addresses(message: Any) -> Iterator[str]:
    """Only from the fields that Streamlit fills in: a user's text must not be able to name a file."""
    for field, value in message.ListFields():
        if field.name in _ADDRESS_FIELDS and isinstance(value, str):
            yield value
        elif field.message_type:
            for part in value if field.is_repeated else [value]:
                if hasattr(part, "ListFields"):
                    yield from _addresses(part)
