"""Shapes, against areas from geometry and against Matplotlib's test of which points lie inside a path."""

import math

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

from sparlab.desktop.canvas import PixelCanvas
from sparlab.desktop.lettering import Lettering

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
LETTERING = Lettering()
# This canvas has a pixel for every 20 units.
TINY, UNITS = (64, 36), 20


def blank(size):
    canvas = PixelCanvas(size, LETTERING)
    canvas.clear(BLACK)
    return canvas


def coverage(canvas):
    return pygame.surfarray.array_green(canvas.surface) / 255


POINTS = st.builds(complex, st.integers(-100, 1380), st.integers(-100, 820))


@given(st.lists(POINTS, min_size=3, max_size=3))
def test_a_pixel_is_as_bright_as_the_share_of_it_that_a_triangle_covers(corners):
    canvas, samples = blank(TINY), 8
    canvas.polygon(corners, WHITE)
    xs, ys = np.meshgrid(*((np.arange(side * samples) + 0.5) * UNITS / samples for side in TINY), indexing="ij")
    inside = Path([(corner.real, corner.imag) for corner in corners]).contains_points(np.c_[xs.flat, ys.flat])
    expected = inside.reshape(TINY[0], samples, TINY[1], samples).mean(axis=(1, 3))
    # An edge that leaves the canvas sideways is only approximate in the row where it does.
    assert np.mean(np.abs(coverage(canvas) - expected) > 0.15) < 0.02
    assert coverage(canvas).sum() == pytest.approx(expected.sum(), abs=10)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1200)])
@pytest.mark.parametrize(
    ("draw", "area"),
    [
        (lambda canvas: canvas.circle(300.3 + 200.7j, 50, WHITE), math.pi * 50**2),
        (lambda canvas: canvas.circle(300 + 200j, 50, None, WHITE, 4), 2 * math.pi * 50 * 4),
        (lambda canvas: canvas.circle(300 + 200j, 50, WHITE, BLACK, 10), math.pi * 45**2),
        (lambda canvas: canvas.ellipse(0, 80 + 30j, (*WHITE, 102)), 0.4 * math.pi * 80 * 30 / 4),
        (lambda canvas: canvas.line([100 + 100j, 400 + 500j], WHITE, 3), 500 * 3),
        (lambda canvas: canvas.box(pygame.FRect(10.5, 10.5, 200, 100), WHITE, radius=10), 200 * 100 - 67),
    ],
)
def test_shapes_have_their_area_at_any_scale(size, draw, area):
    canvas = blank(size)
    draw(canvas)
    assert coverage(canvas).sum() / canvas.scale**2 == pytest.approx(area, rel=0.015)


@pytest.mark.parametrize("letter", ["i", "W", "—"])
def test_a_paragraph_stays_within_its_width_in_a_window_of_any_size(letter):
    paragraph = LETTERING.paragraph(letter * 400, 20, 1000)
    for width in range(640, 1400, 47):
        canvas = blank((width, width))
        canvas.write_lines(paragraph, 100, 100)
        assert np.flatnonzero(coverage(canvas).any(axis=1)).max() <= 1100 * canvas.scale + 1


FAR_POINTS = st.builds(complex, *[st.sampled_from([-1e6, -30, 0, 400, 400.01, 719.9, 1280, 1e6])] * 2)


@given(st.lists(FAR_POINTS, min_size=2, max_size=8), st.sampled_from(["polygon", "blob"]))
def test_no_shape_leaves_its_clip_or_spoils_the_next(corners, kind):
    canvas = blank(TINY)
    with canvas.clipped(pygame.FRect(200, 200, 400, 300)):
        getattr(canvas, kind)(corners, WHITE, WHITE, 30)
    outside = coverage(canvas)
    outside[10:30, 10:25] = 0
    assert not outside.any()
    canvas.clear(BLACK)
    canvas.box(pygame.FRect(0, 0, 640, 720), WHITE)
    assert coverage(canvas).sum() == 32 * 36
