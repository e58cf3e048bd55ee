"""Pictures of the keys and special moves."""

import pygame

from experiment.fight import Action, Character
from experiment.protocol.texts import Texts, fill
from experiment.screen import theme
from experiment.screen.lettering import Lettering
from experiment.screen.sheet import BODY_WIDTH

ARROW_ANGLES = {"→": 0, "↘": 45, "↓": 90, "↙": 135, "←": 180, "↑": 270}
ARROW_OUTLINE = ((1, 0), (0.1, 0.8), (0.1, 0.28), (-0.95, 0.28), (-0.95, -0.28), (0.1, -0.28), (0.1, -0.8))
JOINERS = "+/"


def _basics(texts: Texts) -> list[tuple[str, str]]:
    return [
        ("→", texts.controls_walk),
        ("←", texts.controls_guard),
        ("↑", texts.controls_jump),
        ("↓", texts.controls_crouch),
        ("Z", texts.controls_light),
        ("X", texts.controls_heavy),
    ]


def _specials(texts: Texts, character: Character) -> list[tuple[str, str]]:
    cost = -character.numbers.moves[Action.STAND_D_DF_FC].start_energy
    return [
        ("←+Z/X", texts.controls_throw),
        ("↓↘→+Z/X", texts.controls_projectile),
        ("→↓↘+Z/X", texts.controls_uppercut),
        ("↓↙←+Z/X", texts.controls_rush),
        ("↓↘→+C", fill(texts.controls_ultimate, energy=cost)),
    ]


def controls_card(lettering: Lettering, texts: Texts, character: Character, *, scale: float = 1) -> pygame.Surface:
    def scaled(pixels: float) -> int:
        return round(pixels * scale)

    card = pygame.Surface((scaled(BODY_WIDTH), scaled(306)), pygame.SRCALPHA)
    pygame.draw.rect(card, theme.PANEL, card.get_rect(), border_radius=12)
    for left, keys_width, entries in ((24, 50, _basics(texts)), (520, 250, _specials(texts, character))):
        for row, (keys, label) in enumerate(entries):
            middle = scaled(34 + 42 * row)
            _draw_keys(card, lettering, keys, scaled(left), middle, scaled(34))
            lettering.write(card, label, scaled(19), midleft=(scaled(left + keys_width), middle))
    lettering.write(card, texts.controls_facing, scaled(17), theme.SOFT_TEXT, midleft=(scaled(24), scaled(282)))
    return card


def _draw_keys(target: pygame.Surface, lettering: Lettering, keys: str, left: float, middle: int, size: int) -> None:
    for symbol in keys:
        box = pygame.Rect(left, middle - size // 2, size * 0.6 if symbol in JOINERS else size, size)
        left = box.right + size * 0.12
        if symbol in JOINERS:
            lettering.write(target, symbol, round(size * 0.55), theme.SOFT_TEXT, center=box.center)
            continue
        pygame.draw.rect(target, theme.TEXT, box, border_radius=size // 5)
        if symbol in ARROW_ANGLES:
            turned = (pygame.Vector2(point).rotate(ARROW_ANGLES[symbol]) for point in ARROW_OUTLINE)
            corners = [point * size * 0.3 + box.center for point in turned]
            pygame.draw.polygon(target, theme.OUTLINE, corners)
            pygame.draw.aalines(target, theme.OUTLINE, True, corners)
        else:
            lettering.write(target, symbol, round(size * 0.58), theme.OUTLINE, bold=True, center=box.center)
