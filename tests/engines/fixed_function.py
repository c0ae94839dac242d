"""Draws the stage with fixed-function OpenGL, through OSMesa's compatibility profile."""
import ctypes
import itertools
from ctypes import c_double, c_float, c_void_p

import numpy as np

import stage
from support.geometry import unit

GL = {"GL_LINEAR": 0x2601, "GL_EXP": 0x800, "GL_EXP2": 0x801}
FOG_NUMBERS = {"density": 0xB62, "start": 0xB63, "end": 0xB64}
FOG, FOG_MODE, FOG_COLOR, FOG_HINT, NICEST = 0xB60, 0xB65, 0xB66, 0xC54, 0x1102
RGBA, UNSIGNED_BYTE, DEPTH_TEST, DITHER, QUADS = 0x1908, 0x1401, 0xB71, 0xBD0, 7
MODELVIEW, PROJECTION, COLOR_AND_DEPTH = 0x1700, 0x1701, 0x4100


def floats(values):
    return (c_float * len(values))(*values)


def place_camera(gl):
    top = np.tan(np.radians(stage.FOV / 2))
    right = top * stage.WIDTH / stage.HEIGHT
    gl.glMatrixMode(PROJECTION)
    gl.glFrustum(*map(c_double, (-right, right, -top, top, 1, 500)))
    back = unit(np.subtract(stage.POSITION, stage.TARGET))
    side = unit(np.cross([0, 1, 0], back))
    pose = np.eye(4)
    pose[:3] = np.column_stack([side, np.cross(back, side), back, stage.POSITION])
    gl.glMatrixMode(MODELVIEW)
    gl.glLoadMatrixf(floats(np.linalg.inv(pose).T.ravel()))


def draw_boxes(gl):
    gl.glBegin(QUADS)
    for centre, size, color in stage.BOXES:
        gl.glColor3ub(*bytes.fromhex(color[1:]))
        for axis, side in itertools.product(range(3), (-1, 1)):
            for u, v in (-1, -1), (1, -1), (1, 1), (-1, 1):
                gl.glVertex3fv(floats(centre + np.roll([side, u, v], axis) * size / 2))
    gl.glEnd()


def draw(fog):
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContextExt.restype = c_void_p
    context = c_void_p(gl.OSMesaCreateContextExt(RGBA, 24, 0, 0, None))
    pixels = np.zeros((stage.HEIGHT, stage.WIDTH, 4), np.uint8)
    assert gl.OSMesaMakeCurrent(context, c_void_p(pixels.ctypes.data), UNSIGNED_BYTE,
                                stage.WIDTH, stage.HEIGHT)
    gl.glClearColor(*(c_float(byte / 255) for byte in bytes.fromhex(stage.BACKGROUND[1:] + "ff")))
    gl.glClear(COLOR_AND_DEPTH)
    gl.glDisable(DITHER)
    gl.glEnable(DEPTH_TEST)
    gl.glEnable(FOG)
    gl.glHint(FOG_HINT, NICEST)
    if "mode" in fog:
        gl.glFogi(FOG_MODE, GL[fog["mode"]])
    if "color" in fog:
        gl.glFogfv(FOG_COLOR, floats(fog["color"]))
    for key in FOG_NUMBERS.keys() & fog.keys():
        gl.glFogf(FOG_NUMBERS[key], c_float(fog[key]))
    place_camera(gl)
    draw_boxes(gl)
    gl.glFinish()
    picture = pixels[::-1, :, :3].copy()
    gl.OSMesaDestroyContext(context)
    return picture
