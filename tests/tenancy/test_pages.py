"""Sessions in several projects, and the pages of admins and operators."""

from playwright.async_api import expect

from tests.tenancy.tenant import call


def test_a_second_projects_link_adds_to_a_session_and_a_run_opens_in_its_own_project(site, ours, theirs):
    client = ours.client("admin", "Pat")
    assert client.get(f"/runs/{theirs.run}").status_code == 404
    client.post(site.link("viewer", "Pat", theirs.name).url)
    assert [client.get(path).status_code for path in ("/people", f"/runs/{ours.run}", "/people")] == [
        403,
        200,
        200,
    ]
    assert [client.get(path).status_code for path in (f"/runs/{theirs.run}", "/people")] == [200, 403]
    theirs.call("RemovePerson", person_id=theirs.call("ListPeople").people[0].id)
    assert [client.get(path).status_code for path in (f"/runs/{theirs.run}", "/people")] == [404, 200]


def test_a_form_in_an_older_tab_cannot_change_the_project_that_is_open_now(ours, theirs):
    client = ours.client("operator")
    client.get("/people", params={"project": theirs.name})
    assert client.post("/people", data={"name": "Pat", "role": "admin"}).status_code == 403
    assert list(theirs.call("ListPeople").people) == []


def test_an_admins_link_gives_one_project_even_under_the_name_of_an_operator_or_another_admin(
    site, ours, theirs
):
    site.client("operator"), theirs.client("admin", "Otto")
    admin = ours.caller("admin")
    admin("InvitePerson", name="Otto", role="ROLE_ADMIN")
    for name in "Otto", "":
        client = site.stranger()
        client.post(admin("CreateLink", name=name).link.url)
        paths = ("/people", "/projects", f"/people?project={theirs.name}", "/people?project=*")
        assert [client.get(path).status_code for path in paths] == [200, 403, 404, 404]


def test_a_link_for_someone_else_in_the_same_project_replaces_an_operators_session(site, ours):
    client = site.client("operator")
    client.post(site.link("reviewer", project=ours.name).url)
    assert client.get("/projects").status_code == 403


async def test_an_operator_adds_a_project_and_its_token_and_deletes_it(site, open_page, check_accessibility):
    page = await open_page("/projects", "operator")
    await page.get_by_label("Name").fill("Not a name")
    await page.get_by_label("Monthly budget").fill("250")
    await page.get_by_role("button", name="Add the project").click()
    await expect(page.get_by_role("alert")).to_contain_text("lower-case letters")
    await check_accessibility(page)
    await page.get_by_label("Name").fill("payroll")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("banner")).to_contain_text("Project: payroll")

    await page.get_by_role("link", name="Tokens").click()
    await page.get_by_label("Name").fill("Nightly <build>")
    await page.get_by_label("Role").select_option("admin")
    await page.get_by_role("button", name="Make the token").click()
    secret = await page.get_by_label("The token").input_value()
    assert call(site, secret, "", "GetProject").project.budget == 250
    await check_accessibility(page)
    for tab, text in ("Tokens", "Nightly <build>"), ("Audit log", "Create token"), ("Upkeep", "$250"):
        await page.get_by_role("link", name=tab).click()
        await expect(page.get_by_role("main")).to_contain_text(text)
        assert secret not in await page.content()
    await page.get_by_role("link", name="Projects").click()
    await page.get_by_role("link", name="Delete payroll").click()
    for typed, news in ("pay", "nothing was deleted"), ("payroll", "is deleted"):
        await page.get_by_label("Type the project's name").fill(typed)
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("main")).to_contain_text(news)


async def test_an_admin_is_told_how_many_old_runs_would_go_before_they_do(
    ours, open_page, check_accessibility
):
    assert ours.run
    page = await open_page(f"/audit?project={ours.name}", "operator")
    await check_accessibility(page)
    await page.get_by_role("link", name="Upkeep").click()
    await page.get_by_label("Not started or revised since").fill("2999-01-01")
    await page.get_by_role("button", name="Find them").click()
    await check_accessibility(page)
    assert len(ours.call("ListRuns").runs) == 1
    await page.get_by_role("button", name="Delete 1 run").click()
    await expect(page.get_by_role("main")).to_contain_text("Deleted 1 run.")
    assert len(ours.call("ListRuns").runs) == 0
