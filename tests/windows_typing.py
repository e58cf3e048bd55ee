"""Run on Windows: answer a question through the system's input method, and print what came of it as JSON."""

import ctypes
import json
import sys
from ctypes import wintypes

import pygame
from devices import click, feed

from sparlab.desktop.forms.form import ask_questionnaire
from sparlab.desktop.lettering import Lettering
from sparlab.desktop.window import Window
from sparlab.gamekit.texts import Texts
from sparlab.protocol.controls import Controls
from sparlab.protocol.model import Display
from sparlab.protocol.questionnaires import Questionnaire

SET_STRING = 9
imm, user = ctypes.windll.imm32, ctypes.windll.user32
imm.ImmGetContext.restype = user.GetActiveWindow.restype = wintypes.HANDLE
seen = {}


def compose():
    handle, text = wintypes.HANDLE(user.GetActiveWindow()), sys.argv[1]
    context, candidates, client = wintypes.HANDLE(imm.ImmGetContext(handle)), (wintypes.LONG * 8)(), wintypes.RECT()
    imm.ImmSetCompositionStringW(context, SET_STRING, text, 2 * len(text), None, 0)
    imm.ImmGetCandidateWindow(context, 0, candidates)
    user.GetClientRect(handle, ctypes.byref(client))
    seen.update(candidates=candidates[2:4], pixels=[client.right, client.bottom], dpi=user.GetDpiForWindow(handle))


with Window(Lettering(), Texts(), Display(sound=False), Controls()) as window:
    asked = Questionnaire(title="Remarks", items=[{"id": "why", "type": "text", "text": "Why?"}])
    moments = [lambda: pygame.time.wait(200)] * 5
    (answer,) = ask_questionnaire(feed(window, *moments, compose, *moments, click(1100, 678)), asked)
print(json.dumps(seen | {"answer": answer.value}))
