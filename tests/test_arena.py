"""What a fight looks like, held against what the rules do."""

from collections import Counter

import numpy as np
import pygame
import pytest
from devices import open_window
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from repeated_moves import KEYED_AS
from studies import altered_kai

from sparlab.desktop.banner import draw_banner
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.games.fight import P1, P2, Action, AttackType, Key, Round, Setup, builtin_character, replay_keys
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player
from sparlab.games.fight.scene.arena import FightScene
from sparlab.games.fight.scene.move_list import MoveList
from sparlab.games.fight.scene.stage import FLOOR_Y, ZOOM, to_screen

KAI = builtin_character()
LEAP = [Key.UP, *[0] * 8]


def keys_of(attack, faces_right=True):
    return LEAP * attack.name.startswith("AIR") + keys_for(KEYED_AS.get(attack, attack), faces_right)


def stage(window, character=KAI, distance=500, **options):
    live = Round(Setup(character, character))
    p1, p2 = live.fight.fighters
    p1.energy = p2.energy = 300
    p2.x = p1.x + p1.body.left + distance - p2.body.left
    return live, FightScene(window, live, Billing(1, 3), **options)


def act(live, scene, p1_keys, p2_keys=(), frames=90):
    """Yield the sounds of each frame."""
    padded = ([0, *keys, *[0] * frames][:frames] for keys in (p1_keys, p2_keys))
    for keys in zip(*padded, strict=True):
        if not live.over:
            live.advance(*keys)
        yield scene.follow()


def fight(window, character=KAI, seed=1, frames=1500):
    live, scene = stage(window, character)
    players = [new_player(BUILT_IN[name], side) for side, name in enumerate(("expert", "BEAI"))]
    for player in players:
        player.start_round(live, seed)
    while live.frames_played < frames and not live.over:
        live.advance(*(player.keys() for player in players))
        yield live, scene, scene.follow()


def joints(animation):
    chains = animation.skeleton.limbs.values()
    return animation.on_screen(np.array([animation.skeleton.head, *(joint for chain in chains for joint in chain)]))


def pixels(window):
    return pygame.surfarray.array3d(window.canvas.surface).astype(int)


@pytest.mark.parametrize(("side", "distance"), [(P1, 500), (P2, 500), (P1, 70)])
def test_every_blow_winds_up_reaches_its_box_and_recovers(window, character, side, distance):
    moves = character.numbers.moves
    is_melee = (moves["attack_type"] != AttackType.NONE) & (
        moves["projectile_speed_forward"] + moves["projectile_speed_down"] == 0
    )
    for attack in (action for action in Action if is_melee[action]):
        live, scene = stage(window, character, distance)
        own, animation, keys = live.fight.fighters[side], scene.animations[side], keys_of(attack, side == P1)
        path, reached_at = [], None
        for _ in act(live, scene, *((keys, ()) if side == P1 else ((), keys)), frames=110):
            if own.action != attack:
                continue
            end = animation.skeleton.limbs[animation.strike.limb].end
            path.append(end)
            if own.has_melee and own.melee.age == 0:
                box, drawn, reached_at = own.melee.box, animation.on_screen(end), len(path)
                corner, opposite = to_screen(complex(box.left, box.top)), to_screen(complex(box.right, box.bottom))
                # The box is placed before the fighters push each other and meet the walls.
                slack = ZOOM * (1 if distance == 500 else 3 + abs(own.speed_x))
                assert corner.real - slack <= drawn.real <= opposite.real + slack, attack.name
                assert corner.imag - 1 <= drawn.imag <= opposite.imag + 1, attack.name
        assert reached_at, attack.name
        struck = path[reached_at - 1]
        assert max(abs(end - struck) for end in path[:reached_at]) > 25, attack.name
        if len(path) >= moves[attack].length - 1 > moves[attack].startup + moves[attack].active + 6:
            assert abs(path[-1] - struck) > 15, attack.name


def test_joints_move_smoothly_except_to_strike_or_turn(window, character):
    last, steps = None, []
    for _, scene, _ in fight(window, character):
        animation = scene.animations[P2]
        now = (joints(animation) - animation.feet, animation.fighter.forward)
        if last and last[1] == now[1] and not animation.strike and not animation.hurt:
            steps.append(np.abs(now[0] - last[0]).max())
        last = now
    assert np.median(steps) < 12
    assert max(steps) < 100


def test_each_kind_of_contact_has_its_own_sound_and_picture(window):
    contacts = {
        "hit": (Action.STAND_A, [], Sound.HIT),
        "guard": (Action.STAND_A, [Key.RIGHT] * 40, Sound.GUARD),
        "heavy": (Action.STAND_D_DF_FB, [], Sound.HEAVY_HIT),
        "throw": (Action.THROW_A, [], Sound.THROW),
        "knock-down": (Action.CROUCH_FB, [], Sound.FALL),
        "ultimate": (Action.STAND_D_DF_FC, [], Sound.ULTIMATE),
    }
    pictures = []
    for name, (attack, p2_keys, sound) in contacts.items():
        live, scene = stage(window, distance=70)
        next(sounds for sounds in act(live, scene, keys_of(attack), p2_keys) if sound in sounds)
        scene.draw()
        picture = pixels(window)[:, 300:]
        assert all(np.any(np.abs(picture - other) > 40, axis=2).sum() > 3000 for other in pictures), name
        pictures.append(picture)


def test_every_contact_of_a_fight_is_heard_once(window, character):
    played = list(fight(window, character, frames=3000))
    live, heard = played[-1][0], Counter(sound for _, _, sounds in played for sound in sounds)
    start = (live.fight.fighters[side].attacks for side in (P1, P2))
    assert heard[Sound.SWING] + heard[Sound.HEAVY_SWING] + heard[Sound.PROJECTILE] == sum(start) > 40
    hp_losses = (np.diff(live.log["hp"], axis=0, prepend=400) < 0).sum()
    blows = heard[Sound.HIT] + heard[Sound.HEAVY_HIT] + heard[Sound.THROW]
    assert 10 < blows <= hp_losses <= blows + heard[Sound.GUARD]


def test_the_fighters_differ_without_colour(window):
    live, scene = stage(window, distance=500)
    list(act(live, scene, []))
    scene.draw()
    grey = pixels(window) @ (0.2126, 0.7152, 0.0722)
    knees = [animation.on_screen(list(animation.skeleton.limbs.values())[-1].joint) for animation in scene.animations]
    light, dark = (grey[round(knee.real), round(knee.imag)] for knee in knees)
    assert light - dark > 100


@pytest.mark.parametrize("size", [(1280, 720), (1000, 700)])
def test_redrawing_only_what_has_changed_leaves_no_traces(headless, size):
    with open_window(size=size) as window:
        shown = window.canvas.snapshot()
        for live, scene, _ in fight(window, frames=360):
            scene.draw()
            for area in window.canvas.take_changes():
                shown.blit(window.canvas.surface, area, area)
            if live.frames_played % 40 == 0:
                window.canvas.clear((255, 0, 255))
                scene.draw()
                assert np.array_equal(pixels(window), pygame.surfarray.array3d(shown))


def test_practice_ticks_off_each_move_when_its_listed_keys_are_pressed(window, character):
    masks = {"→": 16, "↘": 48, "↓": 32, "↙": 96, "←": 64, "↑": 8, "A": 1, "B": 2, "C": 4}
    checklist = MoveList(window, character)
    for move in checklist.moves:
        keys = []
        for before, symbol in zip(" " + move.keys, move.keys.removesuffix("/B"), strict=False):
            if before == "+":
                keys[-1] |= masks[symbol]
            elif symbol in masks:
                keys += [0] * (before == symbol) + [0] * 9 * (before == ",") + [masks[symbol]]
        keys += keys[-1:] * 15
        live, scene = stage(window, character, checklist=checklist)
        scene.draw()
        assert move not in checklist.performed
        before = pixels(window)[:, 110:360]
        heard = [sound for sounds in act(live, scene, keys, frames=130) for sound in sounds]
        scene.draw()
        assert move in checklist.performed, move
        assert Sound.TICK in heard
        assert (pixels(window)[:, 110:360] != before).any()


def test_a_banner_leaves_the_list_of_moves_and_the_fighters_in_view(window):
    _, scene = stage(window, checklist=MoveList(window, KAI))
    scene.draw()
    before = pixels(window)
    draw_banner(window.canvas, scene.banner, "Practice", 20)
    rows = np.flatnonzero((pixels(window) != before).any(axis=(0, 2)))
    assert rows.min() >= FLOOR_Y
    assert len(rows) >= 40


def test_a_move_that_energy_does_not_allow_is_not_ticked_off(window):
    checklist, live = MoveList(window, KAI), Round(Setup(KAI, KAI))
    list(act(live, FightScene(window, live, Billing(1, None), checklist=checklist), keys_of(Action.STAND_D_DF_FC)))
    assert not checklist.performed


ODD_NUMBERS = st.sampled_from([-100_000, -300, -1, 0, 1, 40, 305, 100_000])
ODD_FIELDS = ["length", "startup", "active", "attack_left", "attack_right", "attack_top", "attack_bottom", "body_top"]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(ODD_FIELDS), ODD_NUMBERS, min_size=1), st.sampled_from(["STAND_B", "STAND"]))
def test_any_character_that_loads_can_be_drawn(window, numbers, action):
    odd = altered_kai(**{action: numbers})
    live, scene = stage(window, odd, distance=90)
    for frame, _ in enumerate(act(live, scene, keys_of(Action.STAND_B), frames=24)):
        assert np.isfinite(joints(scene.animations[P1])).all()
        if frame % 4 == 0:
            scene.draw()
    assert live.frames_played == len(replay_keys(live.log["keys"], odd, odd))
