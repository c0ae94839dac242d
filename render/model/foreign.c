#include "model/foreign.h"

#include "assets/path.h"
#include "base/memory.h"

enum { SEARCHED_BYTES = 2048 };

static const char BY_BLENDER[] = "open or import it in Blender, and export it as glTF 2.0";
static const char BY_FREECAD[] = "open it in FreeCAD, and export it as glTF or STL";
static const char BY_MESHLAB[] = "open it in MeshLab, and export it as OBJ or PLY";
static const char BY_CLOUDCOMPARE[] = "open it in CloudCompare, and save it as PLY";
static const char BY_ITS_MAKER[] =
    "export it from the program that made it, as glTF, FBX, OBJ or STL";
static const char BY_REPACKING[] = "unpack it, and send the model or a ZIP of it";

typedef struct Signature {
    ForeignFormat format;
    const char *start; // may be NULL
    const char *mark;  // somewhere near the start; may be NULL
    const char *extensions[3];
} Signature;

// The first that fits is taken.
static const Signature SIGNATURES[] = {
    {{"USD", BY_BLENDER}, "PXR-USDC", NULL, {"usdc", "usda", "usd"}},
    {{"USD", BY_BLENDER}, .start = "#usda"},
    {{"USDZ", BY_BLENDER}, .extensions = {"usdz"}},
    {{"IFC", "convert it to GLB with IfcOpenShell's IfcConvert"}, "ISO-10303-21", "'IFC", {"ifc"}},
    {{"STEP", BY_FREECAD}, "ISO-10303-21", NULL, {"step", "stp"}},
    {{"IGES", BY_FREECAD}, NULL, "S      1\n", {"iges", "igs"}},
    {{"IGES", BY_FREECAD}, .mark = "S      1\r"},
    {{"IGES", BY_FREECAD}, .mark = "S0000001"},
    {{"a FreeCAD project", BY_FREECAD}, .extensions = {"fcstd", "brp"}},
    {{"a Blender project (.blend)", BY_BLENDER}, "BLENDER", NULL, {"blend"}},
    {{"compressed with Zstandard, as a Blender project (.blend) is", BY_BLENDER},
     .start = "\x28\xb5\x2f\xfd"},
    {{"compressed with gzip, as an older Blender project (.blend) or an SPZ splat is",
      "unpack it, or export it from its program as glTF or PLY"},
     .start = "\x1f\x8b"},
    {{"Alembic", BY_BLENDER}, "Ogawa", NULL, {"abc"}},
    {{"3DS", BY_MESHLAB}, "MM", "==", {"3ds"}},
    {{"VRML", BY_MESHLAB}, "#VRML", NULL, {"wrl"}},
    {{"X3D", BY_MESHLAB}, "<", "<X3D", {"x3d"}},
    {{"OFF", BY_MESHLAB}, "OFF", NULL, {"off"}},
    {{"OFF", BY_MESHLAB}, .start = "COFF"},
    {{"AMF", "open it in a slicer, and export it as 3MF or STL"}, "<", "<amf", {"amf"}},
    {{"a bare Draco mesh", "convert it to PLY with draco_decoder"}, "DRACO", NULL, {"drc"}},
    {{"a LAS or LAZ point cloud", BY_CLOUDCOMPARE}, "LASF", NULL, {"las", "laz"}},
    {{"an E57 point cloud", BY_CLOUDCOMPARE}, "ASTM-E57", NULL, {"e57"}},
    {{"a PCD point cloud", BY_CLOUDCOMPARE}, "# .PCD", NULL, {"pcd"}},
    {{"a 3ds Max, SolidWorks, Inventor or Revit document", BY_ITS_MAKER},
     "\xd0\xcf\x11\xe0",
     NULL,
     {"max", "sldprt", "rvt"}},
    {{"a Maya scene", BY_ITS_MAKER}, "//Maya", NULL, {"ma", "mb"}},
    {{"a Maya scene", BY_ITS_MAKER}, .start = "FOR", .mark = "Maya"},
    {{"a SketchUp model", BY_ITS_MAKER}, "\xff\xfe\xff\x0eS", NULL, {"skp"}},
    {{"a Rhino model", BY_ITS_MAKER}, "3D Geometry File Format", NULL, {"3dm"}},
    {{"a Cinema 4D project", BY_ITS_MAKER}, NULL, "C4DC4D", {"c4d"}},
    {{"a MagicaVoxel model", BY_ITS_MAKER}, "VOX ", NULL, {"vox"}},
    {{"an AutoCAD drawing (DWG)", BY_ITS_MAKER}, "AC10", NULL, {"dwg"}},
    {{"a DXF drawing", BY_FREECAD}, "0", "SECTION", {"dxf"}},
    {{"a RAR archive", BY_REPACKING}, "Rar!", NULL, {"rar"}},
    {{"a 7z archive", BY_REPACKING}, "7z\xbc\xaf", NULL, {"7z"}},
    {{"a Git LFS pointer to the real file", "fetch that with `git lfs pull`"},
     .start = "version https://git-lfs"},
    {{.title = "a PNG image"}, .start = "\x89PNG"},
    {{.title = "a JPEG image"}, .start = "\xff\xd8\xff"},
    {{.title = "a WebP image or other media"}, .start = "RIFF"},
    {{.title = "HTML or XML"}, .start = "<"}};

const ForeignFormat *foreign_by_content(Bytes file) {
    static const ForeignFormat empty = {.title = "empty"};
    size_t head = file.size < SEARCHED_BYTES ? file.size : SEARCHED_BYTES;
    for (const Signature *known = SIGNATURES; known < SIGNATURES + COUNT_OF(SIGNATURES); known++) {
        if ((known->start ? bytes_start_with(file, known->start) : known->mark != NULL) &&
            (!known->mark || memmem(file.data, head, known->mark, strlen(known->mark)))) {
            return &known->format;
        }
    }
    return file.size ? NULL : &empty;
}

const ForeignFormat *foreign_by_name(const char *name) {
    for (const Signature *known = SIGNATURES; known < SIGNATURES + COUNT_OF(SIGNATURES); known++) {
        for (size_t i = 0; i < COUNT_OF(known->extensions) && known->extensions[i]; i++) {
            if (path_has_extension(name, known->extensions[i])) {
                return &known->format;
            }
        }
    }
    return NULL;
}
