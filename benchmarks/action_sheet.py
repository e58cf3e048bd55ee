"""A contact sheet of every action, played by the rules: python benchmarks/action_sheet.py OUT.png [CHARACTER_FOLDER]

Each attack shows its wind-up, its strike with the attack box in red, and its recovery.
"""

import os
import sys

from sparlab.games.fight.texts import FightTexts

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

from sparlab.desktop.lettering import Lettering
from sparlab.desktop.window import Window
from sparlab.gamekit.geometry import pair
from sparlab.gamekit.rounds import Billing
from sparlab.games.fight import P1, P2, Action, Key, Round, Setup, builtin_character, load_character
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.scene.arena import FightScene
from sparlab.games.fight.scene.stage import to_screen
from sparlab.games.fight.scene.strikes import strikes_of
from sparlab.protocol.controls import Controls
from sparlab.protocol.model import Display

CELL, ACROSS = (340, 350), 12
LEAP = [Key.UP, *[0] * 8]
# P1's keys and the attack of P2 that bring an action about. Others need only their command.
CAUSES = {
    Action.NEUTRAL: ([], None),
    Action.AIR: (LEAP, None),
    Action.LANDING: (LEAP, None),
    Action.FORWARD_WALK: ([Key.RIGHT] * 40, None),
    Action.DASH: ([Key.RIGHT, 0, *[Key.RIGHT] * 24], None),
    Action.CROUCH: ([Key.DOWN] * 40, None),
    Action.STAND_GUARD: ([Key.LEFT] * 20, None),
    Action.CROUCH_GUARD: ([Key.DOWN | Key.LEFT] * 20, None),
    Action.AIR_GUARD: (LEAP + [Key.LEFT] * 30, None),
    Action.STAND_GUARD_RECOV: ([Key.LEFT] * 40, Action.STAND_B),
    Action.CROUCH_GUARD_RECOV: ([Key.DOWN | Key.LEFT] * 40, Action.CROUCH_B),
    Action.STAND_RECOV: ([], Action.STAND_B),
    Action.CROUCH_RECOV: ([Key.DOWN] * 40, Action.CROUCH_B),
    Action.AIR_RECOV: ([0, 0, Key.UP], Action.STAND_A),
    Action.THROW_HIT: (keys_for(Action.THROW_A, True), Action.STAND),
    Action.THROW_SUFFER: ([], Action.THROW_A),
    Action.AIR_FA: ([*LEAP, Key.RIGHT | Key.A], None),
    Action.AIR_FB: ([*LEAP, Key.RIGHT | Key.B], None),
    **dict.fromkeys((Action.CHANGE_DOWN, Action.DOWN, Action.RISE), ([], Action.CROUCH_FB)),
}


def pictures_of(window, character, action):
    """One for each frame of the action."""
    own, attack = CAUSES.get(action) or (LEAP * action.name.startswith("AIR") + keys_for(action, True), None)
    live = Round(Setup(character, character, p1_energy=300))
    p1, p2 = live.fight.fighters
    p2.energy = 100
    p1.x += 150
    p2.x = p1.x + p1.body.left + (75 if "THROW" in action.name else 105) - p2.body.left if attack else p2.x + 200
    keys = ([0] * 3 + own + [0] * 200, [0] * 3 + keys_for(attack or Action.STAND, False) + [0] * 200)
    scene, pictures = FightScene(window, live, Billing(1, 3)), []
    for p1_keys, p2_keys in zip(keys[P1], keys[P2], strict=False):
        fighter = scene.sight.fighters[P1]
        if fighter.action == action:
            scene.draw()
            if fighter.melee:
                window.canvas.polygon([to_screen(one) for one in fighter.melee.box.corners], None, (255, 40, 40), 1.5)
            picture = pygame.Surface(CELL)
            picture.blit(window.canvas.surface, pair(120 + 325j - scene.animations[P1].feet))
            pictures.append(picture)
        elif pictures:
            break
        live.advance(p1_keys, p2_keys)
        scene.follow()
    return pictures


def contact_sheet(window, character):
    strikes, cells = strikes_of(character), []
    for action in Action:
        pictures = pictures_of(window, character, action)
        chosen = [len(pictures) // 5, len(pictures) // 2, len(pictures) * 4 // 5]
        if strike := strikes.get(action):
            chosen = [
                max(0, strike.startup - 5),
                strike.startup - 1,
                (strike.startup + strike.active + strike.length) // 2,
            ]
        for index in chosen if pictures else []:
            cell = pictures[min(index, len(pictures) - 1)].copy()
            cell.blit(window.lettering.render(action.name, 20, (255, 255, 255), True), (8, 4))
            cells.append(cell)
    sheet = pygame.Surface((CELL[0] * ACROSS, CELL[1] * -(-len(cells) // ACROSS)))
    sheet.blits([(cell, (CELL[0] * (n % ACROSS), CELL[1] * (n // ACROSS))) for n, cell in enumerate(cells)])
    return sheet


if __name__ == "__main__":
    with Window(Lettering(), FightTexts(), Display(sound=False), Controls()) as opened:
        opened.resize((1280, 720))
        pygame.image.save(
            contact_sheet(opened, load_character(sys.argv[2]) if sys.argv[2:] else builtin_character()), sys.argv[1]
        )
