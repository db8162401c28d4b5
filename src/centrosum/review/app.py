"""The Flask application: its addresses, its templates and its messages."""

import logging
from typing import Any

from flask import Blueprint, Flask, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from centrosum.errors import CentrosumError, first_line
from centrosum.review import actions, downloads, pages, rendering
from centrosum.review.studies import Studies
from centrosum.system.files import explain


def create_app(studies: Studies) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["STUDIES"] = studies
    group = Blueprint("group", __name__, url_prefix="/<int:group>")
    group.url_value_preprocessor(_take_group)
    group.url_defaults(_give_group)
    for routes in (pages.routes, actions.routes):
        group.register_blueprint(routes)
    app.register_blueprint(group)
    app.register_blueprint(downloads.routes)
    app.add_url_rule("/", "start", lambda: redirect(url_for("group.pages.overview")))
    app.after_request(_with_policy)
    app.register_error_handler(Exception, _refused)
    return app


def _take_group(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.group = (values or {}).pop("group")


def _give_group(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("group", g.get("group", 0))


def _with_policy(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = rendering.POLICY
    return response


def _refused(error: Exception) -> ResponseReturnValue:
    """One line, whatever went wrong. The script shows that of an edit beside the form."""
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 500
    elif isinstance(error, CentrosumError):
        message, status = str(error), 400
    else:
        unknown = f"{type(error).__name__}: {first_line(error)}"
        message, status = explain(error) if isinstance(error, OSError) else unknown, 500
        logging.getLogger("centrosum").error("%s", message)
    if request.method == "POST":
        return {"message": message}, status
    return rendering.render("refusal.html", message=message), status
