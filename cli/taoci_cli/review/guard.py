"""Access checks: they keep other users of the machine, and other web sites, from the text and the decisions."""

import hmac

from flask import Flask, Response, abort, request

# Not a cookie, which a browser would also send to anyone who listens on another port of this host.
TOKEN_HEADER = "X-Taoci-Token"

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, token: str) -> None:
    """Only the static files, which hold nothing of the index, are served without the `token`."""

    @app.before_request
    def refuse_strangers() -> None:
        # A site whose own name has been pointed at 127.0.0.1 still sends that name.
        # Any port will do, since an SSH tunnel may change it.
        host = request.headers.get("Host", "")
        if host.partition(":")[0].lower() not in _LOOPBACK_NAMES:
            abort(403, "Open this page at 127.0.0.1 or localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "Other sites may not use this page.")
        given = request.headers.get(TOKEN_HEADER, "")
        if request.endpoint not in ("page", "static") and not hmac.compare_digest(given.encode(), token.encode()):
            abort(401, "Open the whole address that `taoci review` printed.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
