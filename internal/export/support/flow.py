from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, urljoin, urlsplit

from playwright.async_api import (
    BrowserContext,
    Dialog,
    Download,
    Error,
    Locator,
    Page,
    Request,
    Response,
    Route,
)

from .consent import is_confirmed
from .errors import ConfirmationRequiredError, StepError, require
from .pages import (
    COVERED_JS,
    NEXT_FRAME_JS,
    described,
    in_subframe,
    navigation_tolerated,
)
from .search import Search, elements
from .steps import Step
from .writes import Receipts, is_same_site, only_reads

log = logging.getLogger(__name__)


class Flow:
    """Carries out steps, follows new tabs, and stops what nobody has confirmed."""

    name = "flow"
    needs: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()
    time_limit_s = 120
    settle_ms = 2000
    holds_writes = False
    holds_submit_handlers = False
    ignored_requests: tuple[str, ...] = ()

    def __init__(self, page: Page, context: BrowserContext) -> None:
        self.page, self.context = page, context
        self.output = Path(os.environ.get("WEBWORKS_OUTPUT") or "output") / self.name
        self.data: dict[str, Any] = {}
        self.item: Any = None
        self.given: dict[str, dict[str, str]] = {}
        self.start_url = self.just_opened = ""
        self.allows: Callable[[str], bool] = lambda _url: True
        self.is_listed: Callable[[str], bool] = lambda _url: False
        self.receipts = Receipts()
        self.current = self.last_input = Step("start_url")
        self.answer: bool | str | None = None
        self.tabs = [page]
        self.tab_expected = self.interrupted = False
        self.requests: set[Request] = set()
        self.responses: list[Response] = []
        self.downloads: list[Download] = []
        self.secret_fields: list[Locator] = []
        self.cleanup = contextlib.AsyncExitStack()
        self.deadline = time.monotonic() + self.time_limit_s
        self.trouble = asyncio.get_running_loop().create_future()

    @classmethod
    def check_environment(cls) -> None:
        unset = [name for name in cls.needs if name not in os.environ]
        require(not unset, f"Set these environment variables: {', '.join(unset)}")

    async def steps(self) -> None:
        """Carry out the task."""
        raise NotImplementedError

    async def interruptions(self) -> None:
        """Close the pop-ups that can come at any time."""

    def save(self, data: dict[str, Any]) -> None:
        """Write what was extracted."""
        write(
            self.output / "result.json", json.dumps(data, ensure_ascii=False, indent=2)
        )

    async def run(self) -> dict[str, Any]:
        """Carry out the task, and leave no handler of its own behind."""
        self.check_environment()
        async with self.cleanup:
            await self.watch(self.page)
            self.listen(self.context, "page", self.on_tab)
            self.listen(self.context, "dialog", self.on_dialog)
            self.listen(self.context, "response", self.on_response)
            self.listen(self.context, "response", self.on_answer)
            self.listen(self.context, "requestfailed", self.on_failure)
            await self.context.route("**/*", self.gate)
            self.cleanup.push_async_callback(self.context.unroute, "**/*", self.gate)
            await self.steps()
        data = self.masked(self.data)
        self.save(data)
        return data

    async def perform(self, settings: Step, method: Callable) -> None:
        log.info("Step %r", settings.id)
        outer, self.current = self.current, settings
        self.responses = []
        if not settings.passive:
            self.last_input, self.answer = settings, None
            self.requests, self.downloads = set(), []
            self.receipts.listening, self.receipts.sent = True, False
        work = asyncio.ensure_future(self.attempt(method))
        try:
            left = self.deadline - time.monotonic()
            await asyncio.wait(
                [work, self.trouble], timeout=left, return_when="FIRST_COMPLETED"
            )
            if self.trouble.done():
                raise self.trouble.result()
            require(work.done(), f"the time limit of {self.time_limit_s} s has passed")
            work.result()
        except (StepError, AssertionError, Error, OSError, ValueError) as error:
            if getattr(error, "step", ""):
                raise
            # Playwright's own error may quote a secret.
            raise self.failure(error, settings.id) from None
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            self.current = outer

    def failure(self, error: Exception, step_id: str) -> StepError:
        kind = type(error) if isinstance(error, StepError) else StepError
        failure = kind(f"Step {step_id!r}: {self.masked(str(error))}")
        failure.step = step_id
        return failure

    async def attempt(self, method: Callable) -> None:
        if self.current.effect and not is_confirmed(self.current.id):
            raise self.unconfirmed(f"it is a side effect ({self.current.effect})")
        opened = self.just_opened
        await self.await_receipts()
        await method(self)
        await self.conclude()
        if opened:
            self.just_opened = ""

    async def conclude(self) -> None:
        """Wait for a side effect that the page has put off, and for every receipt."""
        if not self.current.passive and is_confirmed(self.current.id):
            async for _ in self.looks():
                if self.receipts.sent:
                    break
            else:
                log.warning("It sent no write, so only the page shows that it worked")
                self.receipts.sent = True
        await self.await_receipts()

    async def await_receipts(self) -> None:
        """Fail unless the server accepts each write, or the page's repeat of it."""
        async for _ in self.looks():
            if self.receipts.are_final():
                break
        self.receipts.judge()

    def unconfirmed(self, reason: str) -> ConfirmationRequiredError:
        step_id = self.current.id if self.current.effect else self.last_input.id
        return ConfirmationRequiredError(
            f"{reason}, and was not sent. To send it, name {step_id!r} in WEBWORKS_CONFIRM"
        )

    def may_write(self) -> bool:
        return self.last_input.harmless or is_confirmed(self.last_input.id)

    def stop(self, error: StepError) -> None:
        """End the running step, from an event handler."""
        if not self.trouble.done():
            self.trouble.set_result(self.failure(error, self.last_input.id))

    def masked(self, value: Any) -> Any:
        """Return a text, or extracted data, without the secrets."""
        if isinstance(value, dict):
            return {key: self.masked(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.masked(member) for member in value]
        secrets = filter(None, map(os.environ.get, self.secrets)) if value else ()
        for secret in sorted(secrets, key=len, reverse=True):
            forms = (quote(secret), quote_plus(secret), json.dumps(secret)[1:-1])
            for form in (secret, *forms, repr(secret)[1:-1], re.escape(secret)):
                value = value.replace(form, "[secret]")
        return value

    def listen(self, source: Any, event: str, handler: Callable) -> None:
        source.on(event, handler)
        self.cleanup.callback(source.remove_listener, event, handler)

    async def watch(self, page: Page) -> None:
        self.listen(page, "download", self.on_download)
        self.listen(page, "close", self.on_close)
        # Playwright tells of a new tab only once its document has arrived.
        self.session = session = await self.context.new_cdp_session(page)
        self.listen(session, "Page.windowOpen", self.on_window)
        await session.send("Page.enable")

    def on_window(self, _event: dict) -> None:
        self.tab_expected = True

    async def on_tab(self, page: Page) -> None:
        self.tabs.append(page)
        self.page = page
        with contextlib.suppress(Error):  # It has closed itself.
            await self.watch(page)
        self.tab_expected = False

    def on_close(self, page: Page) -> None:
        self.tabs.remove(page)
        if page is self.page and self.tabs:
            self.page = self.tabs[-1]

    def on_download(self, download: Download) -> None:
        self.downloads.append(download)
        self.tab_expected = False

    async def on_dialog(self, dialog: Dialog) -> None:
        asks = dialog.type in ("confirm", "prompt")
        if asks and self.answer is None:
            self.stop(StepError(f"the page asked {dialog.message!r}, unexpectedly"))
        if asks and self.answer in (None, False):
            await dialog.dismiss()
        else:
            await dialog.accept(
                self.answer if isinstance(self.answer, str) else dialog.default_value
            )

    def on_response(self, response: Response) -> None:
        self.requests.discard(response.request)
        self.responses.append(response)
        if response.request.is_navigation_request() and not in_subframe(
            response.request
        ):
            self.receipts.listening, self.receipts.sent = False, True

    async def on_answer(self, response: Response) -> None:
        await self.receipts.on_response(response, self.last_input.accepted_status)

    def on_failure(self, request: Request) -> None:
        self.requests.discard(request)
        self.receipts.on_failure(request)

    def is_write(self, request: Request) -> bool:
        """Report whether a request changes something, and is not telemetry."""
        ignored = any(text in request.url for text in self.ignored_requests)
        if ignored or only_reads(request) or request.resource_type == "ping":
            return False
        if is_same_site(request.url, self.page.url) or self.is_listed(request.url):
            return True
        if not request.is_navigation_request():
            return "authorization" in request.headers
        # Trackers post into blank frames of their own making.
        return not in_subframe(request) or request.frame.url.startswith("http")

    def needs_confirmation(self, write: Request) -> bool:
        by_form = self.holds_submit_handlers and self.last_input.submits_form
        by_kind = write.is_navigation_request() or write.method == "DELETE"
        return (by_form or by_kind or self.holds_writes) and not self.may_write()

    async def gate(self, route: Route) -> None:
        request = route.request
        is_write = self.is_write(request)
        if is_write and self.needs_confirmation(request):
            self.stop(
                self.unconfirmed(f"{request.method} {request.url} is a side effect")
            )
            await route.abort("aborted")
            return
        if is_write:
            self.receipts.add(request)
        if request.resource_type in ("document", "xhr", "fetch"):
            self.requests.add(request)
        await route.fallback()

    async def looks(self, timeout_ms: float | None = None) -> AsyncIterator[None]:
        """Yield until the time is up. A page that is on its way extends the time."""
        end = time.monotonic() + (timeout_ms or self.current.timeout_ms) / 1000
        yield
        while time.monotonic() < end or self.is_loading():
            await asyncio.sleep(0.03)
            yield

    def is_loading(self) -> bool:
        return any(
            request.is_navigation_request() and not in_subframe(request)
            for request in self.requests
        )

    async def settle(self) -> None:
        """Wait for the requests, the page and the tab that the input has set off."""
        async for _ in self.looks(self.settle_ms + 1):
            if not self.is_loading():
                with navigation_tolerated():
                    await self.page.evaluate(NEXT_FRAME_JS)
                    if not self.requests and not self.tab_expected:
                        break
        self.tab_expected = False
        await self.await_receipts()
        with navigation_tolerated():
            await self.page.wait_for_load_state("domcontentloaded")
        pages = [r for r in self.responses if r.request.is_navigation_request()]
        pages = [response for response in pages if not in_subframe(response.request)]
        if pages and pages[-1].status >= 400 and not self.current.signs_in:
            raise StepError(f"{pages[-1].url} answered with status {pages[-1].status}")
        require(not self.page.url.startswith("chrome-error:"), "the page did not load")

    async def start(self, url: str) -> None:
        self.start_url = url.strip()
        await self.open(url)
        self.just_opened = self.start_url

    def resolve(self, url: str) -> str:
        url = urljoin(self.page.url, url.strip())
        require(self.allows(url), f"{url} is outside the allowed domains")
        require(
            urlsplit(url).scheme != "javascript",
            "a javascript: address cannot be opened",
        )
        return url

    async def open(self, url: str) -> None:
        """Go to an address, unless it is the start page that has just been opened."""
        url = self.resolve(url)
        if url.rstrip("/") != self.just_opened.rstrip("/") or self.current.effect:
            await self.page.goto(url, wait_until="domcontentloaded")
            await self.settle()

    async def find_all(
        self,
        *candidates: Locator | list[Locator],
        want: str = "target",
        within: Sequence[Locator] = (),
        nth: int | None = None,
    ) -> list[Locator]:
        """Wait for the candidates to match, and return each match."""
        unanimous = not self.current.passive and is_confirmed(self.current.id)
        async for _ in self.looks():
            with navigation_tolerated():
                search = Search(self.page, want, within)
                found = await search.narrowed(candidates, unanimous=unanimous)
                if found := (found if nth is None else found[nth : nth + 1]):
                    return found
            await self.clear_the_way()
        raise StepError(f"nothing matches {described(candidates)}")

    async def find(
        self, *candidates: Locator | list[Locator], **options: Any
    ) -> Locator:
        """Wait for the one element that the candidates mean. Several are an error."""
        found = await self.find_all(*candidates, **options)
        if await self.clear_the_way(found[0]):
            found = await self.find_all(*candidates, **options)
        if len(found) > 1:
            tags = [
                await one.evaluate("(e) => e.cloneNode().outerHTML")
                for one in found[:5]
            ]
            raise StepError(
                f"{len(found)} elements match {described(candidates)}: {tags}"
            )
        if not self.current.passive:
            url = await found[0].evaluate(
                "() => origin === 'null' ? location.href : origin"
            )
            require(
                self.allows(url), f"its target is in {url}, outside the allowed domains"
            )
            # A document may have arrived during the search.
            self.receipts.listening = True
        return found[0]

    async def clear_the_way(self, target: Locator | None = None) -> bool:
        """Run the interruptions where the target is missing or covered."""
        unused = type(self).interruptions is Flow.interruptions
        if unused or self.current.passive or self.interrupted:
            return False
        if target and not await target.evaluate(COVERED_JS):
            return False
        self.interrupted, own = True, (self.last_input, self.answer)
        await self.interruptions()
        self.interrupted, (self.last_input, self.answer) = False, own
        return True

    async def count(self, *candidates: Any, want: str = "shown", **options: Any) -> int:
        """Return how many elements match now."""
        async for _ in self.looks():
            with navigation_tolerated():
                found = await Search(self.page, want, **options).first(candidates)
                return len(await elements(found))
        raise StepError("the page keeps changing")

    async def matches(
        self,
        *candidates: Any,
        want: str = "shown",
        least: int = 1,
        most: int | None = None,
    ) -> Locator:
        """Wait for so many matches, and return those of the first frame that has any."""
        count = 0
        async for _ in self.looks():
            with navigation_tolerated():
                found = await Search(self.page, want).first(candidates)
                count = len(await elements(found))
                if least <= count and (most is None or count <= most):
                    return found[0].locator if found else self.page.locator(":not(*)")
        wanted = f"at least {least}" if count < least else f"at most {most}"
        raise StepError(
            f"expected {wanted} of {described(candidates)}, and found {count}"
        )


def write(path: Path, text: str) -> None:
    """Replace a file, whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(text.encode(errors="replace"))
    draft.replace(path)
    log.info("Wrote %s", path)
