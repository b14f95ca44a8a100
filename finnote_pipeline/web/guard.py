"""Keep other sites in the same browser from reading or deciding."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_HEADER = "x-finnote-token"
_OWN_HOSTS = ("127.0.0.1", "localhost")  # on any port, as a tunnel may change it
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, with_headers)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host, reads = headers.get("host", ""), method in ("GET", "HEAD")
        if host.partition(":")[0].lower() not in _OWN_HOSTS:  # a site may point its own name at this machine
            return "finnote answers only at 127.0.0.1 and localhost"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_followed_link = reads and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_followed_link):
            return "finnote answers only its own pages"
        if not (reads or secrets.compare_digest(headers.get(TOKEN_HEADER, "").encode(), self.token.encode())):
            return "this page is from an earlier start of finnote browse; reload it"
        return None
