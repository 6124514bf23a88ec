"""The resolver and the transport are injected, so nothing here is dialled."""

import asyncio
import gzip

import httpx
import pytest

from hexflow.features.tools.research.addresses import Unread
from hexflow.features.tools.research.fetcher import MOST_BYTES, Fetcher

PUBLIC = "93.184.216.34"
NOT_PUBLIC = (
    "127.0.0.1 10.0.0.1 192.168.1.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 "
    "fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1"
)


def answer(status=200, body=b"", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return httpx.Response(status, headers=headers, stream=httpx.ByteStream(body))


def web(paths, hosts=lambda host: [PUBLIC], **options):
    sent = []

    async def resolve(host):
        return hosts(host)

    async def handle(request):
        sent.append(request)
        if request.url.path == "/slow":
            await asyncio.Event().wait()
        return answer(**paths.get(request.url.path, {"status": 404}))

    return Fetcher(resolve, lambda: httpx.MockTransport(handle), **options), sent


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
async def test_what_is_not_public_is_refused_by_name_by_number_and_after_a_redirect(address):
    literal = f"http://[{address}]/" if ":" in address else f"http://{address}/"
    fetcher, sent = web(
        {"/on": {"status": 302, "location": literal}},
        lambda host: [PUBLIC, address] if host == "inner.test" else [PUBLIC],
    )

    for url in (literal, "http://inner.test/", "http://site.test/on"):
        with pytest.raises(Unread, match="not a public"):
            await fetcher.get(url)

    assert [request.url.path for request in sent] == ["/robots.txt", "/on"]


async def test_the_connection_goes_to_the_address_that_was_checked():
    answers = iter([[PUBLIC], [PUBLIC], ["10.0.0.1"]])
    fetcher, sent = web({"/": {"body": b"hello"}}, lambda host: next(answers))

    assert (await fetcher.get("https://ann:secret@site.test/#top")).url == "https://site.test/"

    assert {(r.url.host, r.headers["host"], r.extensions["sni_hostname"]) for r in sent} == {
        (PUBLIC, "site.test", "site.test")
    }


@pytest.mark.parametrize(
    ("paths", "why"),
    [
        ({"/": {"status": 302, "location": "file:///notes.txt"}}, "only http"),
        ({"/": {"status": 302, "location": "/"}}, "too often"),
        ({"/": {"body": b"not packed", "content_encoding": "gzip"}}, "could not be fetched"),
        ({"/robots.txt": {"status": 503}}, "robots.txt could not"),
        (
            {
                "/": {"status": 302, "location": "/own/page"},
                "/robots.txt": {"body": b"User-agent: hexflow\nDisallow: /own/*"},
            },
            "forbids",
        ),
    ],
)
async def test_a_refusal_says_why(paths, why):
    with pytest.raises(Unread, match=why):
        await web(paths)[0].get("http://site.test/")


async def test_a_page_is_bounded_in_time_and_once_unpacked():
    packed = gzip.compress(b"a" * 5 * MOST_BYTES)
    fetcher, _ = web({"/": {"body": packed, "content_encoding": "gzip"}})

    assert (await fetcher.get("http://site.test/")).body == b"a" * MOST_BYTES
    with pytest.raises(Unread, match="too long"):
        await web({}, seconds=0.05)[0].get("http://site.test/slow")
