#include "raster/clip.h"

enum { CLIP_PLANES = 5 };

// In homogeneous coordinates: the place is (x, y) / w, and the stored depth z / w.
typedef struct Vertex {
    double x, y, z, w;
    const Corner *snapped; // or NULL
    double along;          // a line's share from its first end
} Vertex;

typedef struct Clipper {
    const DrawList *list;
    const RasterDraw *draw;
    double left, top; // the tile's corner, from the picture's middle
} Clipper;

static Vertex vertex_of(const Clipper *clipper, const Corner *corner, double along) {
    Vec3 clip = transform_point(&clipper->draw->to_clip, corner->position);
    bool parallel = clipper->list->view.orthographic;
    return (Vertex){clip.x,
                    clip.y,
                    parallel ? -clip.z : 1,
                    parallel ? 1 : clip.z,
                    corner->is_snapped ? corner : NULL,
                    along};
}

// Not negative on the side that is kept. The near plane is the first.
static double plane_distance(const Clipper *clipper, const Vertex *v, int plane) {
    double across = plane < 3 ? v->x : v->y;
    double distance = plane ? GUARD_BAND * v->w + (plane % 2 ? across : -across)
                            : clipper->list->near * v->w - v->z;
    return v->snapped ? greater(distance, 0) : distance;
}

// Always taken from the inner end, so that the two triangles of an edge find the same point.
static Vertex crossing(const Clipper *clipper, const Vertex *in, const Vertex *out, int plane) {
    double inside = plane_distance(clipper, in, plane);
    double t = inside / (inside - plane_distance(clipper, out, plane));
    Vertex v = {in->x + t * (out->x - in->x), in->y + t * (out->y - in->y),
                in->z + t * (out->z - in->z), in->w + t * (out->w - in->w),
                .along = in->along + t * (out->along - in->along)};
    if (plane == 0 && !clipper->list->view.orthographic) {
        v.w = 1 / (double)clipper->list->near; // which rounding could have taken past zero
    }
    return v;
}

// Sutherland and Hodgman's algorithm. Gives the number of corners that are left.
static int clip_polygon(const Clipper *clipper, Vertex polygon[MOST_OUTLINE_CORNERS], int count) {
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        Vertex kept[2 * MOST_OUTLINE_CORNERS];
        int kept_count = 0;
        for (int i = 0; i < count; i++) {
            const Vertex *from = &polygon[i], *to = &polygon[i + 1 < count ? i + 1 : 0];
            bool from_in = plane_distance(clipper, from, plane) >= 0;
            if (from_in) {
                kept[kept_count++] = *from;
            }
            if (from_in != (plane_distance(clipper, to, plane) >= 0)) {
                kept[kept_count++] =
                    crossing(clipper, from_in ? from : to, from_in ? to : from, plane);
            }
        }
        count = MIN(kept_count, MOST_OUTLINE_CORNERS);
        memcpy(polygon, kept, (size_t)count * sizeof *kept);
    }
    return count;
}

static int32_t snap(double place, double tile_corner) {
    return (int32_t)(rint(clamp(place, -GUARD_BAND - 8, GUARD_BAND + 8) * SUBPIXELS) -
                     tile_corner * SUBPIXELS);
}

// The corner may be moved by some pixels, to give a line or a point its width.
static void add_corner(const Clipper *clipper, const Vertex *v, double right, double down,
                       Outline *outline) {
    bool as_snapped = v->snapped && clipper->draw->margin == 0;
    float depth = (float)(v->z / v->w);
    outline->x[outline->count] =
        as_snapped ? v->snapped->x : snap(v->x / v->w + right, clipper->left);
    outline->y[outline->count] =
        as_snapped ? v->snapped->y : snap(v->y / v->w + down, clipper->top);
    outline->nearest = outline->count ? MAX(outline->nearest, depth) : depth;
    outline->farthest = outline->count ? MIN(outline->farthest, depth) : depth;
    outline->count++;
}

// From the coefficients of x, y and 1, with x and y from the picture's middle.
static Plane plane_of(const Clipper *clipper, Vec3 p) {
    return (Plane){(float)p.x, (float)p.y, (float)(p.z + p.x * clipper->left + p.y * clipper->top)};
}

static void set_planes(const Clipper *clipper, const Vertex v[3], Vec3 weight, Vec3 second,
                       Vec3 third, Interpolation *interpolation) {
    Vec3 depth = vec3_add(vec3_scale(weight, v[0].z), vec3_add(vec3_scale(second, v[1].z - v[0].z),
                                                               vec3_scale(third, v[2].z - v[0].z)));
    *interpolation = (Interpolation){plane_of(clipper, weight), plane_of(clipper, second),
                                     plane_of(clipper, third), plane_of(clipper, depth), false};
}

// The inverse of the matrix of corners gives the planes, with no clipping: Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
static void interpolate_triangle(const Clipper *clipper, const Vertex v[3],
                                 Interpolation *interpolation) {
    Vec3 first = {v[0].x, v[0].y, v[0].w};
    Vec3 to_second = vec3_sub((Vec3){v[1].x, v[1].y, v[1].w}, first);
    Vec3 to_third = vec3_sub((Vec3){v[2].x, v[2].y, v[2].w}, first);
    Vec3 normal = vec3_cross(to_second, to_third);
    double determinant = vec3_dot(normal, first), inverse = determinant != 0 ? 1 / determinant : 0;
    set_planes(clipper, v, vec3_scale(normal, inverse),
               vec3_scale(vec3_cross(to_third, first), inverse),
               vec3_scale(vec3_cross(first, to_second), inverse), interpolation);
    interpolation->is_back = (determinant > 0) != clipper->draw->mirrored;
}

// A line is a rectangle a pixel wide. A point is a square, and is given as a line of no length.
static void clip_line(const Clipper *clipper, const Vertex v[3], Interpolation *interpolation,
                      Outline *outline) {
    Vertex ends[2] = {v[0], v[1]};
    *interpolation = (Interpolation){0};
    for (int plane = 0; plane < CLIP_PLANES && !(v[0].snapped && v[1].snapped); plane++) {
        bool first_in = plane_distance(clipper, &ends[0], plane) >= 0;
        if (first_in != (plane_distance(clipper, &ends[1], plane) >= 0)) {
            ends[first_in] = crossing(clipper, &ends[!first_in], &ends[first_in], plane);
        } else if (!first_in) {
            return;
        }
    }
    double from = 1 / ends[0].w, to = 1 / ends[1].w, half = clipper->draw->margin;
    double x = ends[0].x * from, y = ends[0].y * from;
    double dx = ends[1].x * to - x, dy = ends[1].y * to - y, length2 = dx * dx + dy * dy;
    bool is_point = length2 < 1e-6;
    Vec3 share = is_point ? (Vec3){0} : vec3_scale((Vec3){dx, dy, -dx * x - dy * y}, 1 / length2);
    Vec3 weight = vec3_add((Vec3){0, 0, from}, vec3_scale(share, to - from));
    Vec3 second = vec3_add((Vec3){0, 0, ends[0].along * from},
                           vec3_scale(share, ends[1].along * to - ends[0].along * from));
    set_planes(clipper, v, weight, second, (Vec3){0}, interpolation);
    if (outline && (!is_point || clipper->draw->mesh->topology == TOPOLOGY_POINTS)) {
        double scale = is_point ? 0 : half / sqrt(length2), longer = is_point ? half : 0;
        double right = -dy * scale, down = is_point ? half : dx * scale;
        add_corner(clipper, &ends[0], right - longer, down, outline);
        add_corner(clipper, &ends[1], right + longer, down, outline);
        add_corner(clipper, &ends[1], -right + longer, -down, outline);
        add_corner(clipper, &ends[0], -right - longer, -down, outline);
    }
}

void clip_primitive(const DrawList *list, const RasterDraw *draw, const Corner corners[3],
                    Rectangle tile, Interpolation *interpolation, Outline *outline) {
    Clipper clipper = {list, draw, tile.left - list->middle_x, tile.top - list->middle_y};
    Vertex polygon[MOST_OUTLINE_CORNERS];
    for (int i = 0; i < 3; i++) {
        polygon[i] = vertex_of(&clipper, &corners[i], i);
    }
    if (outline) {
        outline->count = 0;
    }
    if (draw->mesh->topology != TOPOLOGY_TRIANGLES) {
        clip_line(&clipper, polygon, interpolation, outline);
        return;
    }
    interpolate_triangle(&clipper, polygon, interpolation);
    bool whole = corners[0].is_snapped && corners[1].is_snapped && corners[2].is_snapped;
    int count = !outline ? 0 : whole ? 3 : clip_polygon(&clipper, polygon, 3);
    for (int i = 0; i < count; i++) {
        add_corner(&clipper, &polygon[i], 0, 0, outline);
    }
}
