"""What the report and the review page share: templates, assets and a content policy."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from centrosum.output import wording
from centrosum.output.inert import inert

_HOME = "centrosum.output"


def environment(*packages: str) -> Environment:
    """It finds templates in the `page` folder of each package, and then in the report's."""
    found = Environment(
        loader=ChoiceLoader([PackageLoader(name, "page") for name in (*packages, _HOME)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )
    found.filters |= {
        "count": wording.count,
        "percent": wording.percent,
        "name": wording.name,
        "example": wording.example,
        "commas": "{:,}".format,
    }
    return found


def asset(*names: str, package: str = _HOME) -> Markup:
    """Stylesheets or scripts of a package's `page` folder, joined."""
    return Markup("".join((files(package) / "page" / name).read_text("utf-8") for name in names))


def policy(style: str, script: str) -> str:
    """Even if some text escaped its escaping, a page could run and load nothing but these."""
    return f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _inert(shown: object) -> object:
    """Applied to all that a template prints, so that no text can be forgotten."""
    return inert(shown) if isinstance(shown, str) and not isinstance(shown, Markup) else shown
