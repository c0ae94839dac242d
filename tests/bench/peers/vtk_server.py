"""VTK on OSMesa, behind HTTP: `python vtk_server.py FOLDER` prints its port.

POST /load takes a description of a scene whose files lie in FOLDER; POST /render, a camera.
"""
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
from vtkmodules import vtkRenderingCore as core
from vtkmodules import vtkRenderingOpenGL2 as gl
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkIOImport import vtkGLTFImporter

# VTK has no fog, and its PBR material no ambient light: both go in where it encodes its result.
ENCODING = "gl_FragData[0].rgb = pow(gl_FragData[0].rgb, vec3(1.0/2.2));"
FOGGED = """color = mix(vec3({0}, {1}, {2}), color + albedo * {ambient},
                        exp(-{density} * length(vertexVC.xyz)));
gl_FragData[0].rgb = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;"""


def import_actors(path):
    importer = vtkGLTFImporter(file_name=str(path))
    importer.Update()
    actors = list(importer.GetImportedActors())
    importer.GetRenderer().RemoveAllViewProps()
    for actor in actors:
        if texture := actor.GetProperty().GetTexture("albedoTex"):
            # As in three.js. VTK's default of 4 is slow on llvmpipe, and can hang it.
            texture.SetMaximumAnisotropicFiltering(1)
    return actors


def instanced(mapper, placements):
    points = vtkPolyData(points=vtkPoints())
    points.GetPoints().SetData(
        numpy_to_vtk(np.array([place["position"] for place in placements], float), deep=True))
    for name in ("rotation", "scale"):
        array = numpy_to_vtk(np.array([place[name] for place in placements], float), deep=True)
        array.SetName(name)
        points.GetPointData().AddArray(array)
    glyphs = core.vtkGlyph3DMapper(scalar_visibility=False)
    glyphs.SetInputData(points)
    glyphs.SetSourceData(mapper.GetInput())
    glyphs.SetOrientationArray("rotation")
    glyphs.SetOrientationModeToRotation()
    glyphs.SetScaleArray("scale")
    glyphs.SetScaleModeToScaleByMagnitude()
    return glyphs


def shadow_pass():
    """VTK draws the shadow map again only when a light or an actor changes."""
    shadows, passes = gl.vtkShadowMapPass(), gl.vtkRenderPassCollection()
    shadows.GetShadowMapBakerPass().SetResolution(1024)
    passes.AddItem(shadows.GetShadowMapBakerPass())
    passes.AddItem(shadows)
    return gl.vtkCameraPass(delegate_pass=gl.vtkSequencePass(passes=passes))


class Stage:
    def __init__(self, description, folder):
        self.renderer = core.vtkRenderer()
        self.renderer.SetBackground([c / 255 for c in bytes.fromhex(description["background"][1:])])
        shading = FOGGED.format(*description["fog_color"], density=description["fog_density"],
                                ambient=description["ambient"] / np.pi)
        for model in description["models"]:
            for actor in import_actors(folder / model["file"]):
                if model["instances"]:
                    actor.SetMapper(instanced(actor.GetMapper(), model["instances"]))
                actor.GetMapper().SetStatic(True)
                actor.GetShaderProperty().AddFragmentShaderReplacement(
                    ENCODING, False, shading, False)
                self.renderer.AddActor(actor)
        sun = description["sun"]
        self.renderer.AddLight(core.vtkLight(position=[-200 * part for part in sun["direction"]],
                                             intensity=sun["intensity"]))
        if sun["shadows"]:
            self.renderer.SetPass(shadow_pass())
        self.bounds = self.renderer.ComputeVisiblePropBounds()
        self.window = gl.vtkOSOpenGLRenderWindow(size=(description["width"], description["height"]))
        self.window.SetMultiSamples(description["samples"] if description["samples"] > 1 else 0)
        self.window.SetSwapBuffers(False)
        self.window.AddRenderer(self.renderer)
        self.grab = core.vtkWindowToImageFilter(input=self.window, should_rerender=False,
                                                read_front_buffer=False)
        self.writer = vtkPNGWriter(write_to_memory=True, compression_level=1)
        self.writer.SetInputConnection(self.grab.GetOutputPort())

    def render(self, view):
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(view["position"])
        camera.SetFocalPoint(view["target"])
        camera.SetViewAngle(view["fov"])
        self.renderer.ResetCameraClippingRange(self.bounds)
        self.window.Render()
        self.grab.Modified()
        self.writer.Write()
        return bytes(memoryview(self.writer.GetResult()))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = b""
        if self.path == "/load":
            self.server.stage = Stage(request, Path(sys.argv[1]))
        else:
            body = self.server.stage.render(request)
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
