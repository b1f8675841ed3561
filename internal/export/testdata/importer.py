"""Imports an exported script, and runs it in a page of the caller's own."""

import asyncio
import importlib.util
import json
import os
import sys

from playwright.async_api import async_playwright


async def main():
    spec = importlib.util.spec_from_file_location("exported", sys.argv[1])
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=os.environ["WEBWORKS_BROWSER"])
        context = await browser.new_context()
        json.dump(await script.run(await context.new_page(), context), sys.stdout)
        await browser.close()


asyncio.run(main())
