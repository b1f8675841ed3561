from __future__ import annotations

import contextlib
import json
import linecache
import logging
import sys
import types
from pathlib import Path

from .flow import log
from .launch import new_page


def load(index: int, script: dict) -> types.ModuleType:
    """Import the content that was marked, which the file may no longer have."""
    module = types.ModuleType(f"script_{index}")
    module.__file__ = path = script["path"]
    sys.modules[module.__name__] = module
    linecache.cache[path] = (0, None, script["content"].splitlines(keepends=True), path)
    code = compile(script["content"].removeprefix("\ufeff"), path, "exec")
    exec(code, module.__dict__)  # noqa: S102
    if not callable(getattr(module, "run", None)):
        raise TypeError(f"{path} has no `async def run(page, context)`")
    return module


async def replay(folder: Path) -> None:
    """Run the scripts of request.json in one page, and add each outcome to outcomes.jsonl."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    scripts = json.loads((folder / "request.json").read_bytes())
    outcome = {}

    def note(**more: object) -> None:
        with (folder / "outcomes.jsonl").open("a", encoding="ascii") as file:
            file.write(json.dumps({**outcome, **more}, default=str) + "\n")

    try:
        # A script that cannot be loaded must show before any other has acted.
        modules, options = [], {}
        for index, script in enumerate(scripts):
            outcome = {"name": script["name"]}
            sys.path.append(str(Path(script["path"]).parent))
            modules.append(load(index, script))
            options = {**getattr(modules[-1], "browser_options", dict)(), **options}
        outcome = {}
        async with contextlib.AsyncExitStack() as stack:
            page = await stack.enter_async_context(new_page(**options))
            for index, script in enumerate(scripts):
                outcome = {"name": script["name"]}
                log.info("Script %r", script["name"])
                page = page.context.pages[-1] if page.is_closed() else page
                note(status="passed", data=await modules[index].run(page, page.context))
            outcome = {}
    except (Exception, SystemExit) as error:  # noqa: BLE001
        known = hasattr(error, "exit_status")
        note(
            status="failed",
            error=str(error) if known else f"{type(error).__name__}: {error}",
            step=getattr(error, "step", ""),
            unconfirmed=known and error.exit_status == 4,
        )
