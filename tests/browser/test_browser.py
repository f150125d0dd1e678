"""The site in Chromium."""

import gzip
import time

import pytest
from browsing import Plain, axe, served, visit
from helpers import Links, Workspace
from playwright.sync_api import expect

SHIFTS = """new Promise(done => { let total = 0;
  new PerformanceObserver(list => list.getEntries().forEach(each => total += each.value))
    .observe({type: "layout-shift", buffered: true});
  setTimeout(() => done(total), 60) })"""
CROPPED = """[...document.querySelectorAll(".tile img")].filter(image => image.naturalWidth).filter(image => {
  const box = image.getBoundingClientRect();
  return Math.abs(box.width / box.height / (image.naturalWidth / image.naturalHeight) - 1) > 0.02 }).length"""


@pytest.mark.parametrize(
    ("theme", "width", "through", "scheme"),
    [
        ("gallery", 360, "file", "light"),
        ("gallery", 1440, "http", "dark"),
        ("editorial", 360, "http", "dark"),
        ("editorial", 1440, "file", "light"),
    ],
)
def test_every_kind_of_page_is_sound(sample, browser, theme, width, through, scheme):
    base = f"{sample.bases[through]}under/a/{theme}/"
    with visit(browser, base, viewport={"width": width, "height": 800}, color_scheme=scheme) as page:

        def check(shifts=True):
            page.wait_for_load_state()
            assert not shifts or page.evaluate(SHIFTS) < 0.01, page.url
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
            assert page.evaluate(CROPPED) == 0, page.url
            found = axe(page)
            assert found.violations_count == 0, found.generate_report()

        page.goto(base + "index.html")
        check()
        for link in ".card", ".tile", ".similar .tile", ".swatches a":
            page.locator(link).first.click()
            page.locator(".tile").first.wait_for()
            check(shifts="search" not in page.url)
        for section in "Timeline", "Folders":
            page.get_by_role("link", name=section, exact=True).click()
            check()
        page.goto(base + "404.html")
        check()


@pytest.mark.parametrize("theme", ["gallery", "editorial"])
def test_nothing_moves_while_a_page_arrives_slowly(sample, browser, theme):
    class Halting(Plain):
        def copyfile(self, source, output):
            start, tag, rest = source.read().partition(b'<div class="stage">')
            output.write(start)
            time.sleep(bool(tag))
            output.write(tag + rest)

    with (
        served(site := sample.folder / "under/a" / theme, Halting) as base,
        visit(browser, base, viewport={"width": 360, "height": 800}) as page,
    ):
        page.goto(base + min(site.glob("photos/*/*.html")).relative_to(site).as_posix())
        assert page.evaluate(SHIFTS) < 0.01


@pytest.mark.parametrize("name", ["showcase", "camera", "corel1k"])
def test_home_to_album_to_photo_to_similar_photo_without_javascript(tmp_path, shared_photos, browser, name):
    work = Workspace(tmp_path, shared_photos / name)
    photos = work.by_path()
    with visit(browser, work.site.as_uri(), java_script_enabled=False) as page:
        page.goto((work.site / "index.html").as_uri())
        page.locator(".card").first.click()
        page.wait_for_url("**/albums/**")
        page.locator(".tile").first.click()
        page.wait_for_url("**/photos/*/*.html")
        (photo,) = [each for each in photos.values() if page.url.endswith(each["page"])]
        page.locator(".similar .tile").first.click()
        expect(page).to_have_url((work.site / photos[photo["similar"][0]["path"]]["page"]).as_uri())
        expect(page.locator(".stage img")).to_be_visible()


def test_a_photo_pages_styles_and_scripts_are_small(sample):
    for theme in "gallery", "editorial":
        page = next((sample.folder / "under/a" / theme).glob("photos/*/*.html"))
        files = [page.parent / link for link in Links(page.read_text("utf-8")).links if link.endswith((".css", ".js"))]
        files += [files[0].with_name("download.js"), files[0].with_name("search-engine.js")]  # which it may load too
        assert 0 < sum(len(gzip.compress(file.read_bytes())) for file in files) < 40_000
