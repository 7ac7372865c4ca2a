"""Linkage and Overlap in Chromium. One visitor's upload serves all the tests, in their order."""

import re
from urllib.parse import urlsplit

import pandas as pd
import pytest
from frames import sample_frames
from harness import Visitor, upload

ROW_PX = 35
CHARTS_ARE_RESIZED = """() => [...document.querySelectorAll(".stPlotlyChart")]
    .every(chart => Math.abs(chart.querySelector("svg")?.clientWidth - chart.clientWidth) < 2)"""


@pytest.fixture(scope="module")
def analyst(browser, server):
    """B's clock is five hours fast."""
    a, b, truth = sample_frames(60)
    visitor = Visitor(browser, server.url, height=1400)
    visitor.open("data")
    upload(visitor, "A", "metro-a.csv", a)
    upload(visitor, "B", "metro-b.csv", b.assign(time=b.time + pd.Timedelta(hours=5)))
    upload(visitor, "truth", "metro-truth.csv", truth)
    yield visitor
    visitor.context.close()


def choose(visitor, attack):
    visitor.page.locator(".st-key-attack").get_by_text(attack).click()
    visitor.live_slider(f"eccentricity-{attack.lower()}").wait_for()
    visitor.wait_until_idle()


def agreed_links(visitor):
    """The downloaded links, once the headline and the list are seen to count the same."""
    download = visitor.download(re.compile("Download .* links?"))
    links = pd.read_csv(download.path())
    assert f"makes {len(links)} links" in visitor.headline()
    assert f"The {len(links)} links that the threshold keeps" in visitor.text()
    return download.suggested_filename, links


def click_list(visitor, x, row):
    """Row 0 is the headings."""
    box = visitor.page.locator(".st-key-links .stDataFrame").bounding_box()
    before = explained(visitor)
    visitor.page.mouse.click(box["x"] + x, box["y"] + (row + 0.5) * ROW_PX)
    visitor.page.get_by_text(before).first.wait_for(state="detached")
    visitor.wait_until_idle()


def explained(visitor):
    return visitor.page.locator(".lc-subheading").first.inner_text().split(" (")[0]


def name_of(link):
    return f"{link.user_a} in A and {link.user_b} in B"


def test_each_attack_has_a_live_threshold_that_headline_list_and_download_follow(analyst):
    analyst.go_to("Linkage")
    name, combined = agreed_links(analyst)
    assert name == "links-combined.csv"
    assert analyst.page.locator(".st-key-live-eccentricity-combined output").inner_text() == "none"

    choose(analyst, "Poisson")
    slider = analyst.live_slider("eccentricity-poisson")
    box, mouse, headlines = slider.bounding_box(), analyst.page.mouse, {analyst.headline()}
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 5, middle)
    mouse.down()
    for share in 0.4, 0.7:
        mouse.move(box["x"] + share * box["width"], middle, steps=3)
        analyst.wait_until_idle()
        headlines.add(analyst.headline())
    mouse.up()
    assert len(headlines) == 3
    threshold, headline = float(slider.input_value()), analyst.headline()
    name, poisson = agreed_links(analyst)
    assert name == f"links-poisson-from-{threshold:.2f}.csv"
    assert poisson.eccentricity.min() >= threshold
    assert "With all its links, Combined finds" in analyst.text()

    analyst.reload()
    assert (float(slider.input_value()), analyst.headline()) == (threshold, headline)
    choose(analyst, "Combined")
    assert agreed_links(analyst)[1].equals(combined)


def test_the_evidence_names_the_selected_pair_which_is_in_view_after_sorting(analyst):
    analyst.go_to("Linkage")
    links = agreed_links(analyst)[1]
    click_list(analyst, 16, row=3)
    assert explained(analyst) == name_of(links.iloc[2])
    for rising in True, False:
        click_list(analyst, 60, row=0)
        assert explained(analyst) == name_of(links.sort_values("user_a", ascending=rising).iloc[0])
    drawn = "map => map.data.filter(t => /In /.test(t.name)).map(t => [t.name, t.marker.symbol])"
    order = analyst.page.locator(".st-key-pair-map .js-plotly-plot").evaluate(drawn)
    assert order == [["In B", "diamond-open"], ["In A", None]]


def test_linkage_fits_narrow_screens(analyst):
    analyst.go_to("Linkage")
    for width in 390, 900, 1366:
        analyst.page.set_viewport_size({"width": width, "height": 1400})
        analyst.wait_until_idle()
        analyst.page.wait_for_function(CHARTS_ARE_RESIZED)
        assert analyst.cut_off() == []
        assert analyst.page.locator(".lc-key li:visible").count() == 5
        grid = analyst.page.locator(".st-key-links .dvn-scroller")
        assert width == 390 or grid.evaluate("grid => grid.scrollWidth <= grid.clientWidth + 1")


def test_overlap_corrects_the_clock_and_its_sliders_agree_with_its_text(analyst):
    def bins_in_both():
        return int(re.search(r"Bins in both\s+([\d,]+)", analyst.text())[1].replace(",", ""))

    def sliders_and_text():
        text = re.search(r"At p1 = (\S+) and p2 = (\S+), .* gap of (\S+),", analyst.text())
        assert analyst.page.locator("[class*=live-lemma] output").all_inner_texts() == [
            text[1],
            text[2],
        ]
        return [float(number) for number in text.groups()]

    analyst.go_to("Overlap")
    assert re.search(r"B's clock is (5 h|4 h 5\d min).* This page corrects", analyst.text())
    assert "This is not a count of people at risk" in analyst.text()
    corrected, estimates = bins_in_both(), sliders_and_text()
    analyst.page.locator("[class*=live-lemma-p1] input").press("Home")
    analyst.page.get_by_text("At p1 = 0.0001 and").wait_for()
    analyst.wait_until_idle()
    assert 0 < sliders_and_text()[2] < 0.05 < estimates[2]
    analyst.page.get_by_text("Put B on A's clock").click()
    analyst.page.get_by_text("Only the combined attack corrects").wait_for()
    analyst.wait_until_idle()
    assert bins_in_both() < corrected


def test_removed_files_are_unloaded_and_their_links_stop_working(analyst, server):
    analyst.go_to("Linkage")
    link = urlsplit(analyst.download(re.compile("Download .* links?")).url).path
    assert server.request(link)[0] == 200
    analyst.go_to("Data")
    for slot in "AB":
        analyst.page.locator(f".st-key-remove-{slot} button:visible").click()
        analyst.page.locator(f".st-key-remove-{slot}").wait_for(state="detached")
        analyst.wait_until_idle()
        assert "Synthetic sample" in analyst.page.locator(".lc-badge").text_content()
    assert server.request(link)[0] == 404
    server.wait_until_freed("metro-a")
    server.wait_until_freed("metro-b")
    assert analyst.errors() == [] and analyst.outside_requests() == []
