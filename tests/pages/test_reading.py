"""The report in the places where people read it, and with the text that they put in it."""

import pytest
from playwright.async_api import expect

from tests.pages.messages import check, failed, judge, report, rubric, stopped


def saying_everywhere(text):
    """A report and items that hold `text` in every field that a user can fill."""
    card = judge(
        text,
        description=text,
        reason=text,
        served_model=text + "2",
        adaptations=[text],
        confusion=[{"human": text, "votes": [1, 2]}],
    )
    result = rubric(
        text,
        locale=text,
        criteria=text,
        options=[text, "fail"],
        judges=[card],
        tags=[{"tag": text}],
        withheld=True,
        withheld_reason=text,
    )
    record = {
        "input": text,
        "response": text,
        "reference": text,
        "locale": text,
        "tags": [text],
        "history": [{"role": text, "content": text}],
        "context": [{"id": text, "text": text}],
        "tool_calls": [{"name": text, "arguments": text, "result": text}],
    }
    votes = [{"judge": text, "label": text, "reason": text}, {"judge": "small", "raw_reply": text}]
    items = [failed(text, text, record=record, votes=votes, human={text: text}), stopped(2, text, by=text)]
    fields = {"suite": text, "target": text, "run_id": text, "notes": [text], "pins": {text: text}}
    return report(rubrics=[result], checks=[check(text)], cost={"spends": [{"name": text}]}, **fields), items


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("</script></template></title><script>x()</script><u>", None),
        ("\"'><u onclick=x()> `<u>` &amp; <!--", None),
        ("{{ 7 * 7 }} {# {% raw %} a:b", None),
        ("before\0after\x1b", "before␀after␛"),
    ],
)
async def test_users_text_stays_text_and_still_filters(open_report, text, shown):
    page = await open_report(*saying_everywhere(text))

    await expect(page.locator("script")).to_have_count(1)
    await expect(page.locator("u, [onclick]")).to_have_count(0)
    await expect(page.locator("h1")).to_have_text(shown or text)
    await page.select_option("[name=tag]", index=1)
    await page.select_option("[name=subject]", index=1)
    await expect(page.locator("#list .response")).to_have_text([shown or text])


async def test_the_policy_admits_only_the_pages_own_script_and_style(open_report):
    page = await open_report(report(), [failed(1)])
    policy = await page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")

    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    await expect(page.get_by_role("search")).to_be_visible()
    await expect(page.locator("[style]")).to_have_count(0)


async def test_the_figures_and_first_cases_read_without_javascript(open_report):
    page = await open_report(report(), [failed(number) for number in range(30)], java_script_enabled=False)

    await expect(page.locator(".interval")).to_be_visible()
    await expect(page.get_by_role("status")).to_contain_text("The first 20 of 30 cases.")
    await expect(page.locator("button:visible, select:visible")).to_have_count(0)
    await page.locator(".case summary").first.click()
    await expect(page.locator(".response").first).to_be_visible()


async def test_print_is_light_and_opens_cases_and_cards(open_report):
    page = await open_report(report(rubrics=[rubric(), rubric("tone")]), [failed(1)], color_scheme="dark")
    await expect(page.locator("#answer")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    await page.emulate_media(media="print")

    await expect(page.locator("#answer")).to_have_css("background-color", "rgb(255, 255, 255)")
    for closed in (".response", ".judge"):
        assert await page.locator(closed).last.evaluate("element => element.checkVisibility()")
    await expect(page.get_by_role("search")).to_be_hidden()


async def test_nothing_overflows_a_phone_even_with_unbroken_names(open_report):
    page = await open_report(*saying_everywhere("w" * 120), viewport={"width": 360, "height": 700})
    await page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")

    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    assert await page.locator(".list").evaluate_all(
        "all => all.every(list => list.scrollWidth <= list.clientWidth)"
    )


async def test_right_to_left_text_takes_its_own_direction(open_report):
    page = await open_report(report(), [failed(1, record={"response": "ثلاثون يومًا."})])

    await expect(page.locator(".response")).to_have_css("direction", "rtl")
    await expect(page.locator(".question")).to_have_css("direction", "ltr")


async def test_a_case_can_be_found_and_opened_by_keyboard(open_report):
    page = await open_report(report(), [failed("first"), failed("second")])
    await page.get_by_role("searchbox").focus()
    await page.keyboard.type("second")
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        await page.keyboard.press(key)

    await expect(page.locator(".case[open] .case-id")).to_have_text("second")
