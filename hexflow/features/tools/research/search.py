"""Turns a query into addresses. What an engine says of a page is not used: only the page is."""

import asyncio
import json
import zlib

import httpx

from hexflow.errors import HexflowError
from hexflow.features.tools.research.fetcher import HEADERS, MOST_BYTES, body_of

_SECONDS = 15
_RESULTS = 16


async def search(query: str, searxng_url: str | None) -> list[str]:
    try:
        async with asyncio.timeout(_SECONDS):
            if searxng_url:
                found = await _searxng(query, searxng_url)
            else:
                found = await asyncio.to_thread(_duckduckgo, query)
    except TimeoutError:
        raise HexflowError("The search took too long, so nothing was looked up.") from None
    return list(dict.fromkeys(url for url in found if isinstance(url, str)))[:_RESULTS]


def _duckduckgo(query: str) -> list[object]:
    from ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    # Given a back end that it lacks, ddgs would send the query to all the others.
    if "duckduckgo" not in ENGINES["text"]:
        raise HexflowError("This ddgs cannot ask DuckDuckGo. Set research.searxng_url.")
    try:
        results = DDGS(timeout=10).text(query, backend="duckduckgo", max_results=_RESULTS)
    except DDGSException:
        raise HexflowError("DuckDuckGo gave no results, or could not be reached.") from None
    return [result.get("href") for result in results]


async def _searxng(query: str, address: str) -> list[object]:
    """The owner named this server, so it may be private. It may not redirect."""
    asked = {"q": query, "format": "json"}
    try:
        async with (
            httpx.AsyncClient(headers=HEADERS, timeout=None, trust_env=False) as client,
            client.stream("GET", f"{address}/search", params=asked) as response,
        ):
            if response.status_code == 403:
                raise HexflowError("SearXNG refused. Add json to search.formats in its settings.")
            response.raise_for_status()
            results = json.loads(await body_of(response, MOST_BYTES))["results"]
            return [result.get("url") for result in results]
    except (httpx.HTTPError, zlib.error, ValueError, LookupError, TypeError, AttributeError):
        raise HexflowError("SearXNG gave no results. Check research.searxng_url.") from None
