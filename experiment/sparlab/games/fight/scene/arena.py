"""The whole picture of a round."""

from sparlab.gamekit import theme
from sparlab.gamekit.art import keycaps, poses, sparks
from sparlab.gamekit.art.figure import draw_fighter
from sparlab.gamekit.canvas import Canvas, Picture
from sparlab.gamekit.geometry import SCREEN, Rect, pair
from sparlab.gamekit.keys import Key
from sparlab.gamekit.look import Call, Screen
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.games.fight import P1, P2, Action, Character, Round
from sparlab.games.fight.rounds import FightRound
from sparlab.games.fight.scene import effects
from sparlab.games.fight.scene.animation import Animation
from sparlab.games.fight.scene.cues import BLOWS, Cue, cues_between
from sparlab.games.fight.scene.hud import Hud
from sparlab.games.fight.scene.move_list import Move, MoveList
from sparlab.games.fight.scene.sight import Box, look_at
from sparlab.games.fight.scene.stage import stage_picture, to_screen
from sparlab.games.fight.texts import FightTexts

SKY_BANNER, FLOOR_BANNER = Rect(0, 262, theme.WIDTH, 100), Rect(0, 670, theme.WIDTH, 50)
ULTIMATE_GLOOM_FRAMES = 50
HIGHEST_MARKER = 32
KEY_LABELS = {Key.LEFT: "←", Key.UP: "↑", Key.DOWN: "↓", Key.RIGHT: "→", Key.A: "A", Key.B: "B", Key.C: "C"}


class Arena:
    def __init__(self, screen: Screen[FightTexts], character: Character) -> None:
        self.card = MoveList(screen, character)
        self._screen = screen

    def scene(self, live: FightRound, billing: Billing, names: tuple[str, str] | None = None) -> "FightScene":
        checklist = self.card if billing.in_practice and not names else None
        return FightScene(self._screen, live.round, billing, names=names, checklist=checklist)


class FightScene:
    def __init__(
        self,
        screen: Screen[FightTexts],
        live: Round,
        billing: Billing,
        *,
        names: tuple[str, str] | None = None,
        checklist: MoveList | None = None,
    ) -> None:
        self.banner = FLOOR_BANNER if checklist else SKY_BANNER
        self.sight = look_at(live)
        characters = (live.setup.p1, live.setup.p2)
        self.animations = [Animation(characters[side], self.sight.fighters[side]) for side in (P1, P2)]
        self._screen, self._live, self._billing, self._checklist = screen, live, billing, checklist
        self._marker = "P1" if names else screen.texts.you
        self._hud = Hud(screen.texts, live, billing, names or (screen.texts.you, screen.texts.opponent))
        self.name, self.starting_call = self._hud.round_name, screen.texts.fight
        self._frames_followed = live.frames_played
        self._effects: list[sparks.Effect] = []
        self._in_front = P1
        self._gloom_frames = 0
        self._backdrops: list[Picture] = []
        self._new_ticks: list[Move] = []
        self._painted_for: tuple[Canvas, bool] | None = None

    def follow(self) -> list[Sound]:
        before, self.sight = self.sight, look_at(self._live)
        cues = cues_between(before, self.sight)
        self._move_fighters(cues)
        self._hud.follow(before, cues)
        self._effects = sparks.aged(self._effects) + [effect for cue in cues for effect in effects.effects_of(cue)]
        calls_ultimate = any(cue.sound is Sound.ULTIMATE for cue in cues)
        self._gloom_frames = ULTIMATE_GLOOM_FRAMES if calls_ultimate else self._gloom_frames - 1

        sounds = [cue.sound for cue in cues]
        if self._checklist and (move := self._checklist.notice(self.sight.fighters[P1])):
            self._new_ticks.append(move)
            sounds.append(Sound.TICK)
        return sounds

    def draw(self) -> None:
        canvas = self._screen.canvas
        canvas.start_from(self._backdrop())
        if self._checklist:
            for move in self._new_ticks:
                self._checklist.draw_tick(move)
        self._hud.draw(canvas, self.sight)
        for animation in self.animations:
            effects.draw_shadow(canvas, animation)
        for side in (1 - self._in_front, self._in_front):
            draw_fighter(canvas, side, self.animations[side])
        for side, animation in enumerate(self.animations):
            effects.draw_exertion(canvas, side, animation)
        if not self._live.over:
            effects.draw_projectiles(canvas, self.sight.projectiles)
        for effect in self._effects:
            effect.draw(canvas)
        self._draw_marker(canvas)

    def draw_workings(self) -> None:
        """The boxes that the rules test, and each side's action and keys."""
        canvas, sight = self._screen.canvas, self.sight

        def outline(box: Box, colour: theme.Colour) -> None:
            canvas.polygon([to_screen(corner) for corner in box.corners], None, colour)

        for attack in filter(None, [*sight.projectiles, *(fighter.melee for fighter in sight.fighters)]):
            outline(attack.box, theme.ALERT)
        for side, (fighter, margin) in enumerate(zip(sight.fighters, (84.0, 990.0), strict=True)):
            outline(fighter.body, theme.ENERGY)
            canvas.write(fighter.action.name, 16, bold=True, shadow=True, midleft=(margin, 236))
            left = margin
            keys = self._live.log["keys"][-1, side] if self._live.frames_played else 0
            for key, label in KEY_LABELS.items():
                if keys & key:
                    left = keycaps.draw_cap(canvas, label, left, 266)

    def closing_calls(self) -> list[Call]:
        texts, own, other = self._screen.texts, self._live.hp(P1), self._live.hp(P2)
        ending = Call(texts.time_up, Sound.TIME_UP) if own and other else Call(texts.knock_out, Sound.KNOCK_OUT)
        if self._billing.in_practice:
            return [ending]
        result = Call(texts.won, Sound.WON) if own > other else Call(texts.lost, Sound.LOST)
        return [ending, result if own != other else Call(texts.drawn, Sound.ROUND)]

    def _move_fighters(self, cues: list[Cue]) -> None:
        live, fighters = self._live, self.sight.fighters
        has_ended = live.over and self._frames_followed == live.frames_played
        self._frames_followed = live.frames_played
        for side, animation in enumerate(self.animations):
            if not has_ended:
                animation.follow(fighters[side], fighters[1 - side])
            elif live.hp(side) == 0:
                animation.close_round(poses.LYING)
            else:
                margin = live.hp(side) - live.hp(1 - side)
                animation.close_round(poses.CHEERING if margin > 0 else poses.DEJECTED if margin else poses.STANCE)
            if any(cue.side == side and cue.sound in BLOWS for cue in cues):
                animation.flinch()
        # Whoever attacks is drawn in front, so that the limb is seen to land.
        attacking = [
            side for side in (P1, P2) if self.animations[side].strike or fighters[side].action == Action.THROW_HIT
        ]
        if len(attacking) == 1:
            self._in_front = attacking[0]

    def _backdrop(self) -> Picture:
        """All that stands still, in daylight or in an ultimate's gloom. It is painted again only when it must be."""
        canvas = self._screen.canvas
        wanted = (canvas, bool(self._checklist) and self._screen.on_gamepad)
        if self._painted_for != wanted:
            self._painted_for, self._backdrops = wanted, []
            for is_gloomy in (False, True):
                canvas.start_from(stage_picture(canvas))
                if is_gloomy:
                    canvas.dim(SCREEN, 0.42)
                self._hud.draw_fixed_parts(canvas)
                if self._checklist:
                    self._checklist.draw_as_checklist()
                self._backdrops.append(canvas.snapshot())
        return self._backdrops[self._gloom_frames > 0]

    def _draw_marker(self, canvas: Canvas) -> None:
        player = self.animations[P1]
        hip, head = (player.on_screen(joint) for joint in (player.skeleton.hip, player.skeleton.head))
        above = min(hip.imag - 50 * player.scale, head.imag) - 42 * player.scale
        tip = complex((hip.real + head.real) / 2, max(above, HIGHEST_MARKER))
        canvas.polygon([tip, tip - 7 - 9j, tip + 7 - 9j], theme.TEXT, theme.OUTLINE, 1.2)
        canvas.write(self._marker, 16, bold=True, shadow=True, within=160, midbottom=pair(tip - 11j))
