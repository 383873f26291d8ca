"""The main jobs in a real browser. Any error of a script, or breach of the content policy, fails a test."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from quillprint.client import Client
from quillprint.serving import serving
from tests.texts import KNOWN, held_back, known, write_folder

HOSTILE = '<img src=x onerror="document.title=1"> {{ 7*7 }} <style>*{display:none}</style>'
expect.set_options(timeout=120_000)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, complaints, requested = context.new_page(), [], []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text))
        page.on("request", lambda request: requested.append(request.url))
        yield page
    assert complaints == []
    assert all(url.startswith("http://127.0.0.1:") for url in requested)


def press(page, caption):
    page.get_by_role("button", name=caption, exact=True).or_(
        page.get_by_role("link", name=caption, exact=True)
    ).last.click()


def drop(page, path):
    """As from a file manager."""
    box, browser = page.locator(".drop").bounding_box(), page.context.new_cdp_session(page)
    drag = {
        "x": box["x"] + 20,
        "y": box["y"] + 20,
        "data": {"items": [], "files": [str(path)], "dragOperationsMask": 1},
    }
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, **drag})


def arrives_at(page, heading):
    """And it fits a phone."""
    expect(page.locator("h1")).to_have_text(heading)
    expect(page.locator("main:not(:has([data-watch]))")).to_be_visible()  # a job's progress has its result's heading
    page.wait_for_load_state()
    for width in (360, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_making_a_corpus_survives_a_refusal_a_reload_and_the_back_button(page, link, client, tmp_path):
    folder = write_folder(tmp_path / "known", known("Jefferson", "Coolidge", "Reagan", count=2))
    page.goto(link)
    press(page, "Make a corpus")
    page.get_by_label("Name of the corpus").fill(" ")
    page.get_by_label("Choose a folder").set_input_files(folder)
    press(page, "See who gets what")
    expect(page.get_by_role("alert")).to_contain_text("The corpus name is empty")
    expect(page.get_by_text("6 files: known")).to_be_visible()
    page.get_by_label("Name of the corpus").fill(client.corpus)
    press(page, "See who gets what")

    page.get_by_label("Author of known/Reagan/address 0.txt").fill(HOSTILE)
    page.get_by_label("known/Reagan/address 1.txt", exact=True).uncheck()
    page.get_by_label("Author of known/Reagan/address 0.txt").press("Enter")
    page.reload()
    page.go_back()
    expect(page.get_by_label("Name of the corpus")).to_have_value(client.corpus)
    page.go_forward()
    press(page, "Store the ticked files")
    page.wait_for_url(re.compile("/(results|stored)/"))
    page.reload()
    arrives_at(page, "5 texts stored")
    assert {document.author for document in client.documents()} == {"Jefferson", "Coolidge", HOSTILE}

    press(page, client.corpus)
    press(page, HOSTILE)
    arrives_at(page, HOSTILE)
    press(page, "Check a text against this author")
    page.get_by_role("textbox", name="The text").fill(f"{HOSTILE} {held_back('Reagan')}")
    press(page, "Ask")
    arrives_at(page, f"Checking Pasted text against {HOSTILE}")
    expect(page.locator(".verdict").first).to_contain_text(HOSTILE)
    assert page.locator("main img").count() == 0


def test_screening_a_dropped_folder_down_to_one_printed_case(page, link, presidents, tmp_path):
    for number, name in enumerate(KNOWN, 101):
        (folder := tmp_path / "class" / f"{name}_{number}_assignsubmission_file").mkdir(parents=True)
        (folder / "essay.txt").write_text(held_back("Obama" if name == "Jefferson" else name)[:20_000], "utf-8")
    page.goto(f"{link.replace('?', 'screen?')}&corpus={presidents.corpus}")
    drop(page, tmp_path / "class")
    expect(page.get_by_text("6 files: class")).to_be_visible()
    page.get_by_label("The assignment").fill("")
    press(page, "Screen the class")
    arrives_at(page, "Screening class against “presidents”")
    first = page.locator("tbody tr").first
    expect(first).to_contain_text(re.compile("Jefferson.*to 1 against", re.S))
    first.get_by_role("link").click()
    arrives_at(page, "Jefferson")
    with page.expect_download() as started:
        press(page, "Download this case")
    assert started.value.suggested_filename.startswith("Jefferson - essay.txt - 2")
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]
    assert sheets[2].startswith("The text, and what each part adds")
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)


def test_asking_by_keyboard_alone(page, link, presidents):
    page.goto(f"{link.replace('?', 'ask?')}&corpus={presidents.corpus}")

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"{selector} cannot be reached")

    tab_to("textarea")
    page.keyboard.insert_text(text := held_back("Coolidge")[:15_000])
    page.reload()
    tab_to("[type=file]")
    tab_to("[type=submit]")
    page.keyboard.press("Enter")
    arrives_at(page, "Who wrote Pasted text?")
    expect(page.locator("tbody tr").first).to_contain_text("Coolidge")
    page.go_back()
    expect(page.locator("textarea")).to_have_value(text)


def test_what_was_typed_or_chosen_outlives_a_reload_a_failure_and_another_corpus(page, link, presidents, client):
    for name in ("Grant", "Reagan"):
        client.create_corpus()
        client.add(held_back(name)[:2000], author=name, title="A")
    client.publish()
    page.goto(f"{link.replace('?', 'author?')}&corpus={client.corpus}&author=Grant")
    page.get_by_label("Name").fill("Ulysses")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Ulysses")

    press(page, "Check a text against this author")
    page.get_by_label("Choose files").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Short."})
    page.get_by_text("More options").click()
    page.get_by_label("How often").select_option("0.05")
    page.get_by_text("Use another corpus").click()
    press(page, presidents.corpus)
    expect(page.locator(".choice > p")).to_contain_text(presidents.corpus)
    page.get_by_label("The claimed author").select_option("Truman")
    press(page, "Ask")
    expect(page.locator("main")).to_contain_text("a.txt: The text has 1 word")
    press(page, "Go back and try again")
    expect(page.get_by_label("The claimed author")).to_have_value("Truman")
    expect(page.get_by_label("How often")).to_have_value("0.05")

    page.get_by_role("navigation").get_by_role("link", name="Ask about a text").click()
    press(page, "Check one author")
    expect(page.get_by_label("The claimed author")).to_have_value("")


def test_exploring_without_scripts(browser, link, tmp_path):
    folder = write_folder(tmp_path, known("Jefferson", "Reagan", count=2))
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(link.replace("?", "explore?"))
        page.get_by_label("Choose a folder").set_input_files(folder)
        press(page, "Explore")
        expect(page.locator("h1")).to_have_text(re.compile("^Exploring "))
        expect(page.locator("main svg").first).to_be_visible()


def test_every_empty_page_leads_on_and_the_demo_loads_with_one_click(page, serve, tmp_path):
    page.set_viewport_size({"width": 360, "height": 800})
    with serving(tmp_path) as address, Client(address) as client:
        page.goto(serve(client))
        for caption in ("Compare", "Explore", "Results", "Screen a class", "Ask about a text", "Corpora"):
            page.get_by_role("navigation").get_by_role("link", name=caption).click()
            expect(page.locator("main .primary")).to_be_visible()
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        press(page, "Load the demo")
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.get_by_role("navigation").get_by_role("link", name="Results").click()
        press(page, "Loading the demo")
        press(page, "Screen the sample class")
        arrives_at(page, "Sample class")
        assert client.using("State of the Union (demo)").info().authors > 30
        expect(page.locator("tbody tr").first).to_contain_text(re.compile("Calvin Coolidge|Ronald Reagan"))
        page.locator("tbody tr").first.get_by_role("link").click()
        page.get_by_label("Outcome").fill(HOSTILE)
        press(page, "Add to the case")
        expect(page.locator(".said")).to_contain_text(HOSTILE)
        press(page, "Accept it as known work…")
        arrives_at(page, re.compile("Accept the work of"))


def test_a_kept_page_runs_nothing_and_loads_nothing(page, link, client):
    client.create_corpus()
    kept = client.keep(
        '<h1>Kept</h1><script>document.title = "ran"</script><script src="/static/app.js"></script>'
        '<img src="/static/icon.svg"><meta http-equiv="refresh" content="0;url=/">',
        title=HOSTILE,
    )
    page.goto(f"{link.replace('?', 'case?')}&corpus={client.corpus}&id={kept}")
    arrives_at(page, HOSTILE)
    with page.context.new_page() as alone:  # its breaches of the policy are expected
        answered = []
        alone.on("response", lambda response: answered.append(response.url))
        alone.goto(page.get_by_role("link", name="Open the kept page").evaluate("link => link.href"))
        assert (alone.locator("h1").inner_text(), alone.title(), alone.evaluate("origin")) == ("Kept", "", "null")
        assert answered == [alone.url]
