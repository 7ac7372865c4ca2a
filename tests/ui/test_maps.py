import numpy as np
import pytest

from linkcore.core.geometry import distance_m
from linkcore.figures.maps import frame_points, new_map
from linkcore.figures.theme import plain

RANDOM = np.random.default_rng(0)
NEAR = RANDOM.uniform(-0.05, 0.05, (2, 500))


def test_a_few_distant_points_do_not_stretch_the_frame():
    frame = frame_points(
        np.append(48.85 + NEAR[0], [-33, 60]), np.append(2.35 + NEAR[1], [151, -9])
    )
    assert 48.7 < frame.south < 48.8 < 48.9 < frame.north < 49
    assert 2.2 < frame.west < 2.3 < 2.4 < frame.east < 2.5


def test_points_either_side_of_the_antimeridian_are_drawn_together():
    lat, lon = -16.8 + NEAR[0], NEAR[1] % 360 - 180
    figure = new_map(lat, lon).add_scatter(x=lon, y=lat)
    west, east = figure.layout.xaxis.range
    assert east - west < 0.2
    assert np.all((west < figure.data[-1].x) & (figure.data[-1].x < east))


def test_the_scale_bar_is_as_long_as_it_says():
    figure = new_map(60 + NEAR[0], 10 + NEAR[1])
    bar = figure.layout.shapes[0]
    assert figure.layout.annotations[0].text == "2 km"
    assert distance_m(60.0, bar.x0, 60.0, bar.x1) == pytest.approx(2000, rel=0.01)


def test_only_wide_maps_have_outlines():
    assert len(new_map(NEAR[0] * 1000, NEAR[1] * 3500).data) == 1
    assert len(new_map(NEAR[0], NEAR[1]).data) == 0


@pytest.mark.parametrize("lat", [[], [0.0], [90.0], [np.nan]])
def test_no_points_or_one_still_give_an_area(lat):
    frame = frame_points(np.array(lat), np.array(lat))
    assert frame.south < frame.north
    assert frame.west < frame.east


def test_escaped_text_has_no_tags_formulas_or_templates():
    assert not set("<>$%") & set(plain('<a href="x">$a$ %{y}</a>'))
