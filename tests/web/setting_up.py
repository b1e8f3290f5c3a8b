"""The guided steps as a person takes them. Each begins on the page where the one before it ended."""

import re

from playwright.async_api import expect

from tests.support.stand_in import fair_judge
from tests.support.writer import asked_for, writer

HANDBOOK = {
    "leave.md": "# Leave\n\n## Holiday\n\nStaff get 28 days of holiday a year.\n\n## Sickness\n\n"
    "Tell your manager before ten on the first day of sickness.\n",
    "pay.txt": "Salaries are paid on the last working day of each month.\n",
}


def a_file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


async def press(page, name, role="button"):
    """Click what leads to another page, and wait until that has loaded."""
    async with page.expect_navigation():
        await page.get_by_role(role, name=name, exact=True).click()


async def follow(page, name):
    await press(page, name, "link")


async def fill(page, **values):
    for name, value in values.items():
        await page.locator(f"[name={name}]").fill(str(value))


async def describe(page, name="HR assistant", locales="en"):
    await page.goto("/suites/new")
    purpose = "Answers staff questions about leave and pay"
    await fill(page, name=name, purpose=purpose, users="Employees", locales=locales)
    await press(page, "Save and continue")


async def upload_documents(page, documents=HANDBOOK):
    await page.locator("[type=file]").set_input_files([a_file(*each) for each in documents.items()])
    await press(page, "Upload")
    await expect(page.get_by_text(f"in {len(documents)} document")).to_be_visible()


async def connect_target(page, stand_in, model="bot", **more):
    """From the Connect step to the probe's reply."""
    await page.get_by_role("link", name=re.compile("^(A model|Add another target)")).click()
    await fill(page, base_url=f"{stand_in.url}/v1", model=model, **more)
    await press(page, "Save and try it")
    await press(page, "Send")
    await expect(page.locator("#answer")).to_be_visible()


async def add_model(page, stand_in, name, **more):
    await follow(page, "Add a model")
    await fill(page, name=name, base_url=f"{stand_in.url}/v1", model=name, **more)
    await press(page, "Save the model")


def let_write(stand_in, name):
    """The model writes when it is asked for personas or cases, and otherwise does what it did."""
    judge = stand_in.models.get(name, fair_judge)
    stand_in.models[name] = lambda call: (writer if _is_order(call) else judge)(call)


async def write_cases(page, count):
    """From the Cases step to the table of pending cases."""
    await follow(page, "Write cases with a model")
    await fill(page, count=count)
    await press(page, "Start writing")
    await follow(page, "Review the cases")


async def approve_all(page):
    await press(page, re.compile("^Approve all"))


async def start_run(page):
    """From the estimate to the run's page. Returns the run's id."""
    await press(page, "Start the run")
    return re.search(r"/runs/(\w+)", page.url)[1]


async def set_up_and_run(page, stand_in, *, cases=12, judges=("a", "b", "c"), **limits):
    """The whole way, from an empty installation. `limits` are sample_size, reviewers and max_spend.

    `cases` is how many the first judge's model writes.
    """
    let_write(stand_in, judges[0])
    await describe(page)
    await upload_documents(page)
    await follow(page, "Continue")
    await connect_target(page, stand_in)
    await follow(page, "Continue")
    for name in judges:
        await add_model(page, stand_in, name)
    await press(page, "Save and continue")
    await write_cases(page, cases)
    await approve_all(page)
    await follow(page, "Continue")
    await follow(page, "Write your own")
    await fill(page, name="quality", criteria="The response is good.")
    await press(page, "Save the rubric")
    await fill(page, **limits)
    await press(page, "Save and continue")
    return await start_run(page)


def _is_order(call):
    return "response_format" in call.body and asked_for(call) in ("personas", "cases")
