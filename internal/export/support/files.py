from __future__ import annotations

import contextlib
import csv
import io
import json
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from playwright.async_api import Error

from .errors import StepError, require
from .flow import Flow, log
from .values import as_list


def unused_path(path: Path) -> Path:
    """Return the path or, where that is taken, one with a number."""
    free, copies = path, 1
    while free.exists():
        copies += 1
        free = path.with_name(f"{path.stem} ({copies}){path.suffix}")
    return free


@contextlib.asynccontextmanager
async def saving_documents(flow: Flow) -> AsyncIterator[None]:
    """Make the browser save a PDF, a picture or a text that it would show."""
    session = await flow.context.browser.new_browser_cdp_session()

    async def attach(event: dict) -> None:
        change = {"requestId": event["requestId"]}
        headers = {
            h["name"].lower(): h["value"] for h in event.get("responseHeaders", [])
        }
        if event.get("responseStatusCode") == 200 and "html" not in headers.get(
            "content-type", ""
        ):
            name = "content-disposition"
            value = re.sub(r"^[^;]*", "attachment", headers.get(name, ""), count=1)
            others = [h for h in event["responseHeaders"] if h["name"].lower() != name]
            change.update(
                responseCode=200,
                responseHeaders=[*others, {"name": name, "value": value}],
            )
        with contextlib.suppress(Error):  # The tab has closed.
            await session.send("Fetch.continueResponse", change)

    session.on("Fetch.requestPaused", attach)
    pattern = {"resourceType": "Document", "requestStage": "Response"}
    await session.send("Fetch.enable", {"patterns": [pattern]})
    try:
        yield
        await flow.settle()
        await download_begun(flow)
    finally:
        await session.detach()


async def request_file(flow: Flow, url: str) -> None:
    """Go to an address that is a download."""
    try:
        await flow.page.goto(flow.resolve(url))
    except Error as error:
        if not re.search("Download is starting|ERR_ABORTED", error.message):
            raise


async def download_begun(flow: Flow) -> None:
    async for _ in flow.looks():
        if flow.downloads:
            return
    raise StepError("no download began")


async def save_download(
    flow: Flow, save_as: str = "", *, extension: str = "", size_gt: int = 0
) -> str:
    """Check the file that the input has set off, keep it, and return its path."""
    await download_begun(flow)
    download = flow.downloads[-1]
    require(flow.allows(download.url), f"{download.url} is outside the allowed domains")
    name, received = Path(download.suggested_filename).name, await download.path()
    path = Path(save_as) if save_as else unused_path(flow.output / "downloads" / name)
    check_file(received, path.name, extension, size_gt)
    await download.save_as(path)
    log.info("Saved %s", path)
    return str(path)


def check_file(received: Path, name: str, extension: str, size_gt: int) -> None:
    ending = "." + extension.lower().lstrip(".")
    require(
        not extension or name.lower().endswith(ending), f"{name!r} is no {ending} file"
    )
    size = received.stat().st_size
    require(size > size_gt, f"{name!r} has only {size} bytes")
    with received.open("rb") as file:
        is_page = re.match(rb"(?i)\W*(!doctype html|html)\b[^\n]*>", file.read(512))
    require(not is_page or "htm" in Path(name).suffix, f"{name!r} is an HTML page")


def file_name(text: str) -> str:
    """Keep a text from a page from changing the folder of the path that it is put in."""
    return re.sub(r"^\.|[/\\%\x00-\x1f]", lambda found: f"%{ord(found[0]):02X}", text)


def as_csv(data: Any) -> str:
    """Return an extraction as a table. A formula stays text."""

    def cell(value: Any) -> str:
        text = (
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        )
        is_formula = re.match(r"\s*[=@+-]|[\t\r]", text) and not re.fullmatch(
            r"[+-][\d.,]+", text
        )
        return "" if value is None else "'" + text if is_formula else text

    rows = [row if isinstance(row, dict) else {"value": row} for row in as_list(data)]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(map(cell, names))
    writer.writerows([cell(row.get(name)) for name in names] for row in rows)
    return table.getvalue()
