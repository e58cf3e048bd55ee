"""Filling and outlining shapes with smooth edges.

pygame's polygons have stepped edges. Matplotlib's renderer has smooth ones, but takes over half a frame for two
fighters. Here each edge notes by how much it changes the coverage of the pixels to its right, and a running sum
along each row then gives every pixel's coverage. Points are complex numbers, in pixels.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sparlab.gamekit.canvas import Edge
from sparlab.gamekit.kernels import inlined, kernel

Outline = NDArray[np.complex128]
Area = tuple[int, int, int, int]  # left, top, right and bottom; the last two are just outside

ROUNDED, OPEN = int(Edge.ROUNDED), int(Edge.OPEN)
# A colour is packed like a pixel, with its opacity in the top byte.
COLOUR_MASKS = (0xFF0000, 0x00FF00, 0x0000FF, 0)
ALTERNATE_BYTES = 0x00FF00FF
OPAQUE = 255


@inlined
def _flattened(corners: Outline, kind: int, scale: float) -> Outline:
    """A closed run of short straight pieces. An open line is closed by going back along it."""
    count = len(corners)
    points = np.empty(count * 17, np.complex128)
    length = 0
    for index in range(2 * count - 2 if kind == OPEN else count):
        corner = corners[index if index < count else 2 * count - 2 - index] * scale
        start = end = corner
        if kind == ROUNDED:
            start, end = (corners[index - 1] * scale + corner) / 2, (corners[(index + 1) % count] * scale + corner) / 2
        pieces = min(16, 1 + int(1.3 * math.sqrt(abs(start + end - 2 * corner))))
        for piece in range(pieces):
            along = piece / pieces
            points[length] = (1 - along) ** 2 * start + 2 * along * (1 - along) * corner + along**2 * end
            length += length == 0 or points[length] != points[length - 1]
    return points[: length - (length > 1 and points[length - 1] == points[0])]


@inlined
def _direction(vector: complex) -> complex:
    return vector * (1 / math.sqrt(vector.real**2 + vector.imag**2 + 1e-18))


@inlined
def _widened(points: Outline, distance: float) -> Outline:
    """The outline moved to its left, with sharp corners cut off."""
    moved = np.empty(3 * len(points), np.complex128)
    length, arriving = 0, _direction(points[0] - points[-1])
    for index, point in enumerate(points):
        leaving = _direction(points[(index + 1) % len(points)] - point)
        turn = leaving * arriving.conjugate()
        if turn.real > 0.5:
            moved[length] = point - 1j * (arriving + leaving) * (distance / (1 + turn.real))
            length += 1
        else:
            is_outer = turn.imag * distance > -1e-9
            moved[length] = point - 1j * arriving * distance
            moved[length + 1] = point + _direction(arriving - leaving) * abs(distance) * is_outer
            moved[length + 2] = point - 1j * leaving * distance
            length += 3
        arriving = leaving
    return moved[:length]


@inlined
def _add_edges(changes: np.ndarray, points: Outline, weight: float, area: Area) -> None:
    left, top, right, bottom = area
    for index in range(len(points)):
        start, end, sign = points[index - 1], points[index], -weight
        if start.imag > end.imag:
            start, end, sign = end, start, weight
        slope = (end.real - start.real) / max(end.imag - start.imag, 1e-9)
        for row in range(max(top, math.floor(start.imag)), min(bottom, math.ceil(end.imag))):
            upper, lower = max(row, start.imag), min(row + 1, end.imag)
            entry, leaving = start.real + slope * (upper - start.imag), start.real + slope * (lower - start.imag)
            entry, leaving = min(max(entry, left), right) - left, min(max(leaving, left), right) - left
            first, last = min(entry, leaving), max(entry, leaving) + 1e-6
            density = sign * (lower - upper) / (last - first)
            for column in range(int(first), int(last) + 1):
                begins, ends = max(first, column), min(last, column + 1)
                change, left_out = density * (ends - begins), (begins + ends) / 2 - column
                changes[row - top, column] += change * (1 - left_out)
                changes[row - top, column + 1] += change * left_out


@inlined
def _paint(pixels: np.ndarray, changes: np.ndarray, colour: int, area: Area) -> None:
    """Blend the colour in wherever the edges enclose something, and leave `changes` all zero again."""
    left, top, right, bottom = area
    low_bytes, high_bytes = colour & ALTERNATE_BYTES, colour >> 8 & ALTERNATE_BYTES
    for row in range(bottom - top):
        line, steps = pixels[top + row, left:right], changes[row]
        coverage, share = 0.0, 0
        for column in range(len(line)):
            if steps[column] != 0:
                coverage += steps[column]
                steps[column] = 0
                share = int(min(1.0, max(0.0, coverage)) * (colour >> 24) * 256 / OPAQUE + 0.5)
            if share == 256:
                line[column] = colour
            elif share:
                under = np.int64(line[column])
                low = ((under & ALTERNATE_BYTES) * (256 - share) + low_bytes * share + 0x800080) >> 8
                high = (under >> 8 & ALTERNATE_BYTES) * (256 - share) + high_bytes * share + 0x800080
                line[column] = low & ALTERNATE_BYTES | high & ALTERNATE_BYTES << 8
        steps[-2] = steps[-1] = 0


def new_scratch(width: int, height: int) -> np.ndarray:
    return np.zeros((width + 2) * height, np.float32)


@kernel
def draw_shape(
    pixels: np.ndarray,
    scratch: np.ndarray,
    clip: Area,
    scale: float,
    corners: Outline,
    kind: int,
    fill: int,
    ink: int,
    line_width: float,
) -> Area:
    """Draw a shape, given in units of `scale` pixels, and return the area touched. A colour of 0 is none."""
    points, half = _flattened(corners, kind, scale), line_width * scale / 2
    left, top, right, bottom, twice_area = math.inf, math.inf, -math.inf, -math.inf, 0.0
    for index, point in enumerate(points):
        left, right = min(left, point.real), max(right, point.real)
        top, bottom = min(top, point.imag), max(bottom, point.imag)
        twice_area += (points[index - 1].conjugate() * point).imag
    margin = 1 + 1.2 * half * (ink != 0)
    area = (
        int(max(clip[0], left - margin)),
        int(max(clip[1], top - margin)),
        int(min(clip[2], right + margin)),
        int(min(clip[3], bottom + margin)),
    )
    width, height = area[2] - area[0], area[3] - area[1]
    if width <= 0 or height <= 0:
        return 0, 0, 0, 0
    changes = scratch[: (width + 2) * height].reshape(height, width + 2)
    clockwise = -1.0 if twice_area < 0 and kind != OPEN else 1.0

    # An opaque shape is simply laid on a larger one of ink, which leaves no seam between the two.
    is_opaque = fill >> 24 == OPAQUE
    inner = _widened(points, -half * clockwise) if ink else points
    if ink:
        _add_edges(changes, _widened(points, half * clockwise), clockwise, area)
        if not is_opaque and kind != OPEN:
            _add_edges(changes, inner, -clockwise, area)
        _paint(pixels, changes, ink, area)
    if fill:
        _add_edges(changes, inner, clockwise, area)
        _paint(pixels, changes, fill, area)
    return area
