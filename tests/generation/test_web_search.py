import pytest
from aiohttp import web

from jurybox.errors import InputError
from jurybox_generator.web_search import MAX_TEXT_CHARACTERS, Source, search_web
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE
from jurybox_proto.suite_pb2 import Search
from jurybox_runtime.calls.access import OperatorAccess, UserAccess
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.http import Http

KEY = "canary-123"
PATHS = {"searxng": "/search", "brave": "/res/v1/web/search"}
either_provider = pytest.mark.parametrize("provider", PATHS)


def found(provider, *results):
    key = "content" if provider == "searxng" else "description"
    rows = [{"title": title, "url": url, key: text} for title, url, text in results]
    return {"results": rows} if provider == "searxng" else {"type": "search", "web": {"results": rows}}


@pytest.fixture
async def ask(stand_in):
    http = Http(UserAccess({}))

    async def ask(provider, reply=None, *, query="leave", locale="en", access=None, suffix=""):
        stand_in.routes[PATHS[provider]] = lambda call: found(provider) if reply is None else reply
        key = "KEY" if provider == "brave" else ""
        search = Search(provider=provider, base_url=stand_in.url + suffix, api_key_env=key)
        return await search_web(search, query, locale, http, access or UserAccess({"KEY": KEY}))

    yield ask
    await http.close()


@either_provider
async def test_five_sources_are_kept_and_no_page_is_fetched(ask, stand_in, provider):
    results = [(f"Page {n}", f"{stand_in.url}/{n}", f"Text {n}") for n in range(8)]
    assert await ask(provider, found(provider, *results)) == [Source(*result) for result in results[:5]]
    assert [call.path for call in stand_in.calls] == [PATHS[provider]]


@pytest.mark.parametrize(
    ("snippet", "text"),
    [
        ("<strong>Leave</strong>s &amp; pay<br>it&#x27;s\n free\0\ud800", "Leaves & pay it's free"),
        ("if 1 < 2 and 3 > 2", "if 1 < 2 and 3 > 2"),
        ("a" * 5000, "a" * (MAX_TEXT_CHARACTERS - 1) + "…"),
    ],
    ids=["markup", "signs", "long"],
)
async def test_text_is_clipped_and_without_markup(ask, stand_in, snippet, text):
    reply = found("brave", ("<b>Title</b>", stand_in.url, snippet))
    assert await ask("brave", reply) == [Source("Title", stand_in.url, text)]


async def test_repeats_and_results_without_text_or_a_web_address_are_dropped(ask, stand_in):
    good = ("Good", stand_in.url, "Text")
    bad = [("A", f"{stand_in.url}/a", None), ("B", "javascript:go()", "Text"), ("C", None, "Text")]
    assert await ask("searxng", found("searxng", *bad, good, good)) == [Source(*good)]


@pytest.mark.parametrize(
    ("locale", "language"), [("de-CH", "de-CH"), ("zh-Hant-TW", "zh-TW"), ("es-419", "es"), ("und", "all")]
)
async def test_searxng_is_asked_for_json_with_a_tag_that_it_accepts(ask, stand_in, locale, language):
    await ask("searxng", query="pay & άδεια", locale=locale)
    assert stand_in.calls[0].query == {"q": "pay & άδεια", "format": "json", "language": language}


@pytest.mark.parametrize(
    ("locale", "language", "country"),
    [
        ("de-CH", "de", "CH"),
        ("en-GB", "en-gb", "GB"),
        ("ja", "jp", "ALL"),
        ("zh-TW", "zh-hant", "TW"),
        ("el-CY", None, "ALL"),
    ],
)
async def test_brave_is_sent_its_key_and_only_codes_that_it_lists(ask, stand_in, locale, language, country):
    await ask("brave", locale=locale)
    (call,) = stand_in.calls
    assert (call.query.get("search_lang"), call.query["country"]) == (language, country)
    assert call.headers["X-Subscription-Token"] == KEY


@pytest.mark.parametrize(
    ("query", "sent"), [("a\n" * 80, " ".join("a" * 50)), ("假" * 500, "假" * 400)], ids=len
)
async def test_a_query_is_cut_to_the_limits(ask, stand_in, query, sent):
    await ask("brave", query=query)
    assert stand_in.calls[0].query["q"] == sent


@pytest.mark.parametrize("suffix", ["/", "/search"])
async def test_the_path_is_added_once(ask, stand_in, suffix):
    await ask("searxng", suffix=suffix)
    assert stand_in.calls[0].path == "/search"


@pytest.mark.parametrize(("provider", "reply"), [("searxng", {"results": []}), ("brave", {"type": "search"})])
async def test_finding_nothing_is_no_error(ask, provider, reply):
    assert await ask(provider, reply) == []


@pytest.mark.parametrize(
    ("provider", "status", "body", "cause"),
    [
        ("searxng", 403, "<h1>Forbidden</h1>", "Add json to search.formats"),
        ("brave", 422, '{"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}', "the key is not valid"),
        ("brave", 429, f"Slow down, {KEY}", "Slow down"),
    ],
)
async def test_a_refusal_names_its_cause_and_keeps_what_retries_need(ask, provider, status, body, cause):
    with pytest.raises(StatusError, match=cause) as raised:
        await ask(provider, web.Response(status=status, text=body, headers={"Retry-After": "7"}))
    assert (raised.value.status, raised.value.retry_after) == (status, 7)
    assert cause in raised.value.failure.message
    assert KEY not in str(raised.value.failure)


async def test_failed_engines_are_an_outage_and_not_an_empty_result(ask):
    with pytest.raises(CallError, match="CAPTCHA") as raised:
        await ask("searxng", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]})
    assert raised.value.failure.cause == FAILURE_CAUSE_UNAVAILABLE


@either_provider
@pytest.mark.parametrize("body", ["<html>Sign in</html>", "[]", "{}", '{"results": [1], "web": 1}'])
async def test_a_reply_of_another_shape_points_to_the_address(ask, provider, body):
    with pytest.raises(CallError, match="base_url"):
        await ask(provider, web.Response(text=body))


@pytest.mark.parametrize(
    ("access", "cause"), [(OperatorAccess({}, [], {}), "may not call"), (UserAccess({}), "is not set")]
)
async def test_nothing_is_sent_without_leave_or_without_the_key(ask, stand_in, access, cause):
    with pytest.raises(InputError, match=cause):
        await ask("brave", access=access)
    assert not stand_in.calls
