"""A reviewer's steps on the labelling screen, in a real browser."""

from playwright.async_api import expect

from tests.support.stand_in import truth_of


async def settled(page):
    """Waits until the screen takes a label. It takes none in the first moment of an item."""
    await page.locator("#screen[data-ready]:not([aria-busy])").wait_for()


async def shown_item(page):
    """Names the item on the screen. It is empty when there is none."""
    return await page.locator("#desk").get_attribute("data-item")


async def shown_response(page):
    return await page.locator("#response").inner_text()


async def press(page, key):
    """Presses a key that brings another item, and waits for it."""
    await settled(page)
    before = await shown_item(page)
    await page.keyboard.press(key)
    await expect(page.locator("#desk")).not_to_have_attribute("data-item", before)


async def write_note(page, text):
    await page.keyboard.press("n")
    await page.keyboard.type(text)
    await page.keyboard.press("Escape")


async def label(page, option, note=""):
    """Chooses an option by the key that it shows."""
    if note:
        await write_note(page, note)
    await press(page, await page.locator(f".option[value='{option}']").get_attribute("data-key"))


async def label_all(page, choose=truth_of, note=""):
    """Labels until the queue has no more. `choose` gets each response. Returns the responses."""
    responses = []
    while await shown_item(page):
        responses.append(await shown_response(page))
        await label(page, choose(responses[-1]), note)
    return responses


async def start_from_inbox(page):
    """Opens the most pressing queue."""
    await page.goto("/review")
    await page.locator(".queue .primary").click()
    await page.locator("#desk").wait_for()
