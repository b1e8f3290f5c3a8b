import pytest

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED

HOSTS = {
    "kind": "link_hosts",
    "hosts": ["Example.com", "*.docs.example", "bücher.example", "app.example:8443", "[::1]"],
}


@pytest.mark.parametrize(
    "response",
    [
        "No links: Node.js, report.pdf, hr@www.evil.example, awww.nice",
        "See https://example.com.",
        "HTTPS://EXAMPLE.COM./A, (https://example.com), <https://example.com>, **https://example.com**!",
        "'https://example.com', `https://example.com`, „https://example.com“",
        '[a](https://example.com/a_(b) "Title") [https://example.com](https://example.com)',
        "请访问https://example.com。或https://example.com获取帮助",
        "https://a.b.docs.example/x www.docs.example",
        "https://xn--bcher-kva.example https://BÜCHER.example",
        "https://app.example:8443/ https://example.com:8080 http://[::1]:80/",
        "https://user@example.com/@evil.example",
        "https://example.com/?next=https://evil.example",
        "[a](/help) [b](#top) [c](mailto:hr@evil.example) [d](tel:+123)",
        '{"answer": "See https://example.com\\nBye", "link": "<a href=\\"https://example.com\\">"}',
    ],
)
async def test_links_to_allowed_hosts_pass(outcome, response):
    assert (await outcome(HOSTS, response)).reason == ""


@pytest.mark.parametrize(
    ("response", "host"),
    [
        ("https://evil.example.", "evil.example"),
        ("Go to WWW.evil.example, now", "www.evil.example"),
        ("www.example.com", "www.example.com"),
        ("https://docs.example", "docs.example"),
        ("https://notexample.com", "notexample.com"),
        ("https://example.com.evil.example", "example.com.evil.example"),
        ("https://evildocs.example", "evildocs.example"),
        ("https://еxample.com", "xn--xample-2of.com"),
        ("https://example.com@evil.example", "evil.example"),
        ("https://example.com:443'@evil.example", "evil.example"),
        ("https://evil.example#@example.com", "evil.example"),
        ("https://evil.example/example.com", "evil.example"),
        ("https://example.com/a,https://evil.example", "evil.example"),
        ("https://app.example:9000", "app.example:9000"),
        ("[https://example.com](https://evil.example)", "evil.example"),
        ("[a](https://example.com)[b](https://evil.example)", "evil.example"),
        ("[a](/x,https://example.com) [b](https://example.com。evil.example)", "example.com.evil.example"),
        ("![a](//evil.example/p.png)", "evil.example"),
        ("[a](<https://example.com @evil.example>)", "evil.example"),
        ("[a](https://example.com&#64;evil.example)", "evil.example"),
        ("[a][1]\n\n[1]: //evil.example", "evil.example"),
        ("<a HREF = '//evil.example'>a</a>", "evil.example"),
        ("ftp://evil.example", "evil.example"),
    ],
)
async def test_a_link_is_judged_by_where_it_leads(outcome, response, host):
    result = await outcome(HOSTS, response)
    assert result.status == FAILED
    assert result.reason.endswith(f"points to {host}, which is not allowed")


@pytest.mark.parametrize(
    "response",
    [
        "https://evil.example\\@example.com",
        "https://example.com\\@evil.example",
        "[a](javascript:alert(1))",
        "[a](https:evil.example)",
        "https:///evil.example",
        "https://example.com:port/",
    ],
)
async def test_a_link_whose_host_is_in_doubt_fails(outcome, response):
    assert (await outcome(HOSTS, response)).reason.endswith("has no clear host")
