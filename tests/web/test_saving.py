"""Saving a page's charts and tables, in a real browser and under the page's content policy."""

import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from quillprint.report.formats import csv_of
from tests.texts import known, write_folder

NAME = '=SUM(1,2) "夏目" <b>'


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, complaints = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text))
        yield page
    assert complaints == []


def saved(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def with_content(page, link, markup):
    """Opens a page to which a template has added this."""

    def add(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("</main>", f"{markup}</main>"))

    page.goto(link)
    page.route("**/explore", add)
    page.get_by_role("link", name="Explore", exact=True).click()


def assert_looks_the_same(page, chart, content):
    """The file is opened by itself. Both are drawn at one size and place, and compared pixel by pixel."""
    place = """chart => Object.assign(chart.style, {
        position: "fixed", left: 0, top: 0, margin: 0, width: "600px", height: "500px", zIndex: 9, background: "white"
    })"""
    with page.context.new_page() as alone:
        alone.route("**/*", lambda route: route.fulfill(body=content, content_type="image/svg+xml"))
        alone.goto(page.url)
        pictures = []
        for element in chart, alone.locator("svg").first:
            element.evaluate(place)
            pictures.append(imread(io.BytesIO(element.screenshot()))[..., :3])
    chart.evaluate("chart => chart.style.position = 'static'")
    assert pictures[0].min() < 0.5
    assert (np.abs(pictures[0] - pictures[1]) > 0.25).mean() < 0.001


def test_every_chart_and_table_of_an_exploration_is_saved(page, link, tmp_path):
    folder = write_folder(tmp_path, known("Jefferson", "Coolidge", "Reagan", count=3))
    (folder / "Reagan").rename(folder / NAME.replace('"', ""))
    page.goto(link.replace("?", "explore?"))
    page.get_by_label("Choose a folder").set_input_files(folder)
    page.get_by_role("button", name="Explore").click()
    page.wait_for_selector(".saving")
    assert page.locator(".saving").count() == page.locator("main :is(svg, table)").count() == 7
    name, content = saved(page, "CSV: Nearest neighbours")
    assert re.fullmatch("exploring-.+-nearest-neighbours.csv", name)
    assert "'=SUM(1,2) 夏目 <b>/address 0.txt" in [row[0] for row in rows(content)]
    for number, title in ((0, "Dendrogram"), (2, "Map")):
        name, content = saved(page, f"SVG: {title}")
        assert re.fullmatch(f"exploring-.+-{title.lower()}.svg", name)
        assert "夏目 <b>" in "".join(ElementTree.fromstring(content).itertext())
        assert b"nonce" not in content
        assert_looks_the_same(page, page.locator("main svg").nth(number), content)
    page.emulate_media(media="print")
    assert page.locator(".saving:visible").count() == 0


def test_any_table_is_saved_with_text_as_text_and_numbers_as_numbers(page, link):
    texts = ["=1+1", "+1", "-2", "@SUM(A1)", "＝1", 'a,"b"', "plain"]
    with_content(
        page,
        link,
        f"""<h2>Texts</h2><table><tr>{"".join(f"<td>{text}</td>" for text in texts)}</tr></table>
        <h2>Shapes</h2><table>
        <tr><th rowspan=2>Who</th><th colspan=2>Figures</th><th></th></tr>
        <tr><td class=number>-1,234.5</td><td class=number>+12%</td><td><button>Forget</button></td></tr>
        <tr><td>\t<input value="=A1"></td><td class=number>-1+A1</td><td><mark>un</mark>like<p>below</p></td></tr>
        </table>""",
    )
    assert rows(saved(page, "CSV: Texts")[1]) == list(csv.reader([csv_of([texts])]))
    expected = [["Who", "Figures", ""], ["Who", "-1234.5", "12%"], ["'=A1", "'-1+A1", "unlike below"]]
    assert rows(saved(page, "CSV: Shapes")[1]) == expected


def test_any_chart_takes_the_styles_of_the_page_along(page, link):
    with_content(
        page,
        link,
        """<h2>Styled</h2><svg viewBox="0 0 60 50"><text y="20" class="link" fill="currentColor">a\x07b</text>
        <rect class="doubt" y="30" width="60" height="20" fill="currentColor"/></svg><svg aria-hidden="true"></svg>""",
    )
    content = saved(page, "SVG: Styled")[1]
    assert ElementTree.fromstring(content).get("width") == "60"
    assert page.locator(".saving").count() == 1
    page.locator("main text").evaluate("text => text.textContent = 'a\ufffdb'")
    assert_looks_the_same(page, page.locator("main svg").first, content)
