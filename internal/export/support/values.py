from __future__ import annotations

import base64
import hmac
import json
import os
import time
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from .errors import StepError, require


def one_time_code(variable: str) -> str:
    """Return the present code for the base32 seed or otpauth:// address in a variable."""
    seed = os.environ[variable].strip()
    options = {"secret": seed}
    if seed.lower().startswith("otpauth:"):
        options = dict(parse_qsl(urlsplit(seed).query))
    letters = "".join(options["secret"].replace("-", " ").split()).rstrip("=")
    key = base64.b32decode(letters + "=" * (-len(letters) % 8), casefold=True)
    period = int(time.time()) // int(options.get("period", 30))
    algorithm = options.get("algorithm", "sha1").lower()
    digest = hmac.digest(key, period.to_bytes(8, "big"), algorithm)
    start, digits = digest[-1] & 15, int(options.get("digits", 6))
    code = int.from_bytes(digest[start : start + 4], "big") & 0x7FFFFFFF
    return str(code % 10**digits).zfill(digits)


def lookup(data: Any, path: str = "") -> str:
    """Return the extracted value at a path such as "products.0.name"."""
    if not path or (path == "0" and isinstance(data, str)):
        require(data is not None, "the page had no such field")
        if isinstance(data, str):
            return data
        return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    if isinstance(data, list):
        data = {str(index): item for index, item in enumerate(data)}
    # A name may hold dots itself, so the longest comes first.
    for name in sorted(data if isinstance(data, dict) else (), key=len, reverse=True):
        if path == name or path.startswith(name + "."):
            return lookup(data[name], path[len(name) + 1 :])
    raise StepError(f"nothing named {path!r} was extracted")


def as_list(data: Any) -> list[Any]:
    """Return the items of an extraction, which is a list only for several matches."""
    if data is None:
        return []
    return data if isinstance(data, list) else [data]


def join(item: Any, finds: dict[str, Any], spread: tuple[str, ...] = ()) -> dict:
    """Add to an item what its steps found. Those in spread add their fields singly."""
    record = dict(item) if isinstance(item, dict) else {"item": item}
    for step_id, found in finds.items():
        if step_id in spread and found and len(found) == 1:
            for name, value in found[0].items():
                record[f"{step_id}.{name}" if name in record else name] = value
        else:
            record[step_id] = found
    return record


def take(data: dict[str, Any], names: tuple[str, ...], prefix: str = "") -> dict:
    """Move the data of these steps into a record of its own."""
    return {name: data.pop(prefix + name) for name in names if prefix + name in data}


def says_yes(text: str) -> bool:
    """Read the value of a check step."""
    word = text.strip().lower()
    known = word in ("true", "yes", "1", "x", "false", "no", "0", "")
    require(known, f"{text!r} does not say whether to check the box")
    return word in ("true", "yes", "1", "x")


def web_address(url: str) -> str:
    """Refuse an address from a page that would open a local file or run as a script."""
    scheme = urlsplit(url.strip()).scheme
    require(scheme in ("", "http", "https"), f"{url!r} is not a web address")
    return url
