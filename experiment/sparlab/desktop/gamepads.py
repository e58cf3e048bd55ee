"""Gamepads, as they come and go. SDL gives every model that it knows the layout of an Xbox one."""

import pygame
from pygame._sdl2 import controller

BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "A",
    pygame.CONTROLLER_BUTTON_B: "B",
    pygame.CONTROLLER_BUTTON_X: "X",
    pygame.CONTROLLER_BUTTON_Y: "Y",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "LB",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "RB",
    pygame.CONTROLLER_BUTTON_START: "Start",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "Up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "Down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "Left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "Right",
}
# What each axis stands for, by the sign of its value.
AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: {-1: "Left", 1: "Right"},
    pygame.CONTROLLER_AXIS_LEFTY: {-1: "Up", 1: "Down"},
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: {1: "LT"},
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: {1: "RT"},
}
FULL_TRAVEL = 32767
# Two thresholds, or a stick that trembles at one would tap twice, which is a dash.
PRESSED_FROM, RELEASED_BELOW = 0.45, 0.33

# A gamepad's number, "button" or "axis", and the name of what is pressed.
Control = tuple[int, str, str]


class Gamepads:
    def __init__(self) -> None:
        controller.init()
        self._open: dict[int, controller.Controller] = {}
        self.held: set[Control] = set()

    @property
    def are_connected(self) -> bool:
        return bool(self._open)

    def close(self) -> None:
        controller.quit()

    def notice(self, event: pygame.Event) -> list[str]:
        """Bring `held` up to date, and return the names of what has just been pressed."""
        before = set(self.held)
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open_all()
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self.held = {control for control in self.held if control[0] != event.instance_id}
            if gone := self._open.pop(event.instance_id, None):
                gone.quit()
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP) and event.button in BUTTONS:
            self._set((event.instance_id, "button", BUTTONS[event.button]), event.type == pygame.CONTROLLERBUTTONDOWN)
        elif event.type == pygame.CONTROLLERAXISMOTION:
            for sign, name in AXES.get(event.axis, {}).items():
                control = (event.instance_id, "axis", name)
                threshold = RELEASED_BELOW if control in self.held else PRESSED_FROM
                self._set(control, sign * event.value / FULL_TRAVEL >= threshold)
        return [name for _, _, name in self.held - before]

    def _set(self, control: Control, down: bool) -> None:
        (self.held.add if down else self.held.discard)(control)

    def _open_all(self) -> None:
        # Not just the event's index, which is out of date if a loose plug has come and gone since.
        for index in range(controller.get_count()):
            try:
                gamepad = controller.Controller(index)
            except pygame.error:  # some other kind of joystick, or gone again
                continue
            self._open[gamepad.as_joystick().get_instance_id()] = gamepad
