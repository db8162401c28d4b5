"""The page's templates, which build on the report's."""

from functools import partial
from typing import Any

from flask import request, url_for

from centrosum.output import templates
from centrosum.review import stamps
from centrosum.review.marks import marked

_PACKAGE = "centrosum.review"
_own = partial(templates.asset, package=_PACKAGE)
_STYLE, _SCRIPT = templates.asset("base.css") + _own("review.css"), _own("review.js", "picker.js")
POLICY = (
    f"{templates.policy(_STYLE, _SCRIPT)}; connect-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'"
)

_environment = templates.environment(_PACKAGE)
_environment.globals |= {
    "style": _STYLE,
    "script": _SCRIPT,
    "request": request,
    "url_for": url_for,
    "page": lambda name, **values: url_for(f"group.pages.{name}", **values),
    "action": lambda name, **values: url_for(f"group.actions.{name}", **values),
    "marked": marked,
    "stamps": stamps,
}


def render(template: str, **values: Any) -> str:
    return _environment.get_template(template).render(values)
