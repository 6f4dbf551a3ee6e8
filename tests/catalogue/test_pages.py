"""The pages in headless Chromium, against the real command."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.catalogue.archive import Archive, saying
from tests.catalogue.browser import chromium, chromium_path, serving
from tests.catalogue.masters import description_of, number_of, write_numbered
from tests.conftest import skip_outside_ci
from tests.descriptions import full_description, long_description

MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>'
PATIENCE = 60_000
SHOWN_ROW = """() => {
  const pen = new OffscreenCanvas(160, 1).getContext("2d");
  pen.drawImage(document.querySelector("video"), 0, 0, 160, 1);
  return [...pen.getImageData(0, 0, 160, 1).data].filter((_, index) => index % 4 == 1);
}"""

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    archive, source = Archive(folder / "out", folder / "state"), folder / "in"
    source.mkdir()
    masters = [
        write_numbered(source / "tape.mxf", 30, codec="mpeg2video", sound_codec="pcm_s16le"),
        write_numbered(source / "web.mp4", 8),
    ]
    keys = {path.name: archive.put(path.name, replace(description_of(path), title=path.name)) for path in masters}
    keys |= {
        "news": archive.put("news/a.mxf", full_description(), pictures=True),
        "markup": archive.put("<i>/b", saying(MARKUP, title=MARKUP)),
        "long": archive.put("long", replace(long_description(3000), title="Three hours")),
    }
    (archive.folder / "notes.xml").write_text("<notes/>")
    archive.update()
    with serving(archive.folder, archive.state, "--media", source, "--scan-interval", 0.5) as address:
        yield SimpleNamespace(
            address=address, archive=archive, pages={name: f"/programmes/{key}" for name, key in keys.items()}
        )


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        skip_outside_ci("Chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    """Fails the test if a script fails, breaks the page's policy or asks anything of another address."""
    faults = []
    with browser.new_context(base_url=site.address, viewport={"width": 1280, "height": 860}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
    assert not faults


def position(page):
    return page.locator(".position time")


def wait_until(page, script):
    """Playwright's own waiting needs `eval`, which the pages forbid."""
    for _ in range(PATIENCE // 100):
        if page.evaluate(script):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"never true: {script}")


def test_the_collection_narrows_by_facet_and_shows_what_arrives(page, site):
    page.goto("/")
    card = page.get_by_role("link", name="Evening news")
    expect(card).to_contain_text(re.compile("0:10.*News 81%.*Good evening."))
    page.get_by_role("complementary").get_by_role("link", name="News 1", exact=True).click()
    expect(page.locator(".card")).to_have_count(1)
    site.archive.put("news/late.mxf", full_description(title="Late edition"))
    expect(page.locator(".card h2")).to_have_text(["Late edition", "Evening news"])
    site.archive.xml("news/late.mxf").unlink()
    expect(page.locator(".card")).to_have_count(1)
    page.go_back()
    expect(page.locator(".card")).to_have_count(len(site.pages))


def test_a_search_by_keyboard_leads_to_its_moment_which_plays_from_keyframes(page, site):
    page.goto("/")
    page.locator(".card").first.wait_for()
    page.keyboard.type("/MÁSTER\n")
    expect(page.locator("mark")).to_have_text("master")
    page.locator("a.moment").press("Enter")
    expect(page).to_have_url(re.compile(site.pages["news"] + r"\?t=4.4&q="))
    expect(page.locator(".note")).to_contain_text("Keyframes only")
    expect(page.get_by_role("tabpanel", name="Find")).to_contain_text("1 moment")
    expect(position(page)).to_have_text("0:10.00")
    page.get_by_role("tab", name="Transcript").click()
    page.get_by_role("link", name="Good evening.").click()
    expect(page.locator(".caption")).to_have_text("Good evening.")


def test_the_timeline_has_every_track_and_follows_pointer_and_keys(page, site):
    page.goto(site.pages["news"])
    tracks = page.locator(".names li")
    expect(tracks).to_have_text(["Shots", "Scenes", "Events", "Stories", "Breaks", "Sound", "Cues", "Summary"])
    canvas, readout = page.get_by_role("application"), page.locator(".readout")
    canvas.press("ArrowRight")
    expect(readout).to_have_text("Shot 2, Anchor · 0:04–0:07 · 87% sure")  # noqa: RUF001
    expect(position(page)).to_have_text("0:04.00")
    expect(page.locator(".stage img")).to_have_attribute("src", re.compile(full_description().keyframes[1].image.name))
    expect(page.locator(".timecode")).to_have_text("10:00:00:00")
    box, breaks = canvas.bounding_box(), tracks.nth(4).bounding_box()
    page.mouse.click(box["x"] + 0.85 * box["width"], breaks["y"] + 10)
    expect(readout).to_contain_text("Commercial break")
    expect(page).to_have_url(re.compile(r"\?t=8$"))
    expect(position(page)).to_have_text("0:10.00")
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".scroller")).to_have_attribute("aria-valuetext", "0:05 to 0:10")


def test_a_programme_with_no_summary_opens_on_its_transcript_and_says_what_was_not_analysed(page, site):
    page.add_init_script("""
      const draw = CanvasRenderingContext2D.prototype.fillText;
      window.drawn = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        drawn.push(text);
        draw.call(this, text, ...place);
      };""")
    page.goto(site.pages["markup"])
    expect(page.get_by_role("tab", selected=True)).to_have_text("Transcript")
    page.wait_for_function("() => drawn.includes('Not analysed: switched off in the settings')")


def test_drop_frame_timecode_skips_its_labels(page, site):
    page.goto(site.pages["news"])
    position(page).wait_for()
    script = """async ([master, frames]) => {
      const read = (await import("/static/js/programme/timecode.js")).timecodeReader(master);
      return frames.map((each) => read(each / master.frameRate));
    }"""
    labels = page.evaluate(
        script, [{"startTimecode": "00:59:59;29", "frameRate": 30000 / 1001}, [0, 1, 1800, 1801, 17983]]
    )
    assert labels == ["00:59:59;29", "01:00:00;00", "01:00:59;29", "01:01:00;02", "01:10:00;00"]


@pytest.mark.parametrize(("name", "time", "is_converted"), [("tape.mxf", 21, True), ("web.mp4", 3, False)])
def test_a_master_plays_from_a_link_to_its_end_and_seeks_to_the_frame(page, site, name, time, is_converted):
    asked = []
    page.on("request", lambda request: asked.extend(re.findall(r"/pieces/(\d+)", request.url)))
    page.goto(f"{site.pages[name]}?t={time}")
    wait_until(page, "document.querySelector('video')?.readyState > 1")
    page.evaluate("document.querySelector('video').play()")
    wait_until(page, "document.querySelector('video').ended")
    assert page.evaluate("document.querySelector('video').played.start(0)") == pytest.approx(time, abs=0.1)
    assert asked == (["10", "11", "12", "13", "14"] if is_converted else [])
    for key in "jjjj" + "." * 3:
        page.keyboard.press(key)
    wait_until(page, "!document.querySelector('video').seeking")
    page.get_by_role("button", name="Copy link").click()
    expect(page).to_have_url(re.compile(r"\?t=0.12$"))
    assert number_of([page.evaluate(SHOWN_ROW)]) == 3


def test_the_search_by_structure_takes_presets_and_filters(page):
    page.goto("/structure")
    expect(page.locator(".sequence")).to_have_count(1)
    page.get_by_role("slider", name="Speech, at least").fill("60")
    expect(page.get_by_text("No sequence is like that")).to_be_visible()
    page.get_by_role("link", name="Exciting").click()
    expect(page.get_by_label("1. Find")).to_have_value("high-motion-short-shots")
    page.get_by_role("slider", name="Shots, at least").press("Home")
    page.get_by_label("1. Find").select_option("dialogue")
    page.locator(".sequence").click()
    expect(position(page)).to_have_text(re.compile("0:07"))
    expect(page.get_by_role("button", name="Play (k)")).to_be_visible()


def test_titles_transcripts_and_queries_stay_text(page, site):
    page.goto("/")
    page.get_by_role("link", name=MARKUP).click()
    expect(page).to_have_title(f"{MARKUP} · Catalogue")
    page.get_by_role("tab", name="Transcript").click()
    expect(page.locator(".line .words")).to_have_text(MARKUP)
    page.get_by_role("searchbox").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".moment .words").last).to_have_text(MARKUP)
    expect(page.locator("main b, main i, img[src=x]")).to_have_count(0)


def test_downloads_and_the_status(page, site):
    page.goto(site.pages["news"])
    page.get_by_role("tab", name="Summary").press("End")
    with page.expect_download() as download:
        page.get_by_role("link", name="WebVTT captions").click()
    assert download.value.suggested_filename == "a.mxf.vtt"
    assert "Good evening." in download.value.path().read_text()
    page.get_by_role("link", name="Status").click()
    expect(page.locator(".troubles")).to_contain_text("notes.xml")
    page.goto("/programmes/unknown")
    expect(page.get_by_role("heading")).to_have_text("Not found")


def test_a_three_hour_programme_fetches_only_the_pictures_in_view(page, site):
    pictures = []
    page.on("request", lambda request: "/assets/" in request.url and pictures.append(request.url))
    page.goto(site.pages["long"])
    page.get_by_role("tab", name="Keyframes").click()
    expect(page.locator(".keyframes a")).to_have_count(3000)
    page.get_by_role("application").press("End")
    expect(page.locator(".keyframes a").last).to_be_in_viewport()
    assert 0 < len(pictures) < 300


def test_no_page_is_wider_than_a_phone(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    for path in ("/", "/search?q=ferry", "/structure", "/status", site.pages["news"], site.pages["markup"]):
        page.goto(path)
        page.locator("h1").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def test_a_link_survives_signing_in_and_the_token_is_never_printed(page, site, tmp_path):
    token, log = "correct-horse-battery", tmp_path / "log"
    with (
        log.open("w") as stderr,
        serving(site.archive.folder, site.archive.state, "--token", token, stderr=stderr) as address,
    ):
        page.goto(f"{address}/search?q=timetable")
        for attempt, outcome in (("wrong", "That is not the token."), (token, "1 moment in 1 programme")):
            page.get_by_label("Token").fill(attempt)
            page.keyboard.press("Enter")
            expect(page.get_by_text(outcome)).to_be_visible()
        page.goto("about:blank")
    assert token not in log.read_text()
