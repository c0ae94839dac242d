// Sites are inserted one by one into a huge triangle, and edges are flipped until every
// circumcircle is empty (Lawson, 1977). Whole coordinates make every test exact.
#include "photo/delaunay.h"

#include <stdbool.h>
#include <string.h>

enum { FAR_AWAY = 1 << 24, TILE = 16, ROUNDS = 3, NO_TWIN = -1 };

// Half-edge 3t + i of triangle t runs from its corner i to the next.
typedef struct Mesh {
    const Site *sites;
    int32_t *origin, *twin;
    int32_t edges;
    int32_t *unchecked; // a stack of half-edges that face the newest site
} Mesh;

static int32_t next_edge(int32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static bool in_circumcircle(Site a, Site b, Site c, Site p) {
    int64_t ax = a.x - p.x, ay = a.y - p.y;
    int64_t bx = b.x - p.x, by = b.y - p.y;
    int64_t cx = c.x - p.x, cy = c.y - p.y;
    return (__int128)(ax * ax + ay * ay) * (bx * cy - by * cx) +
               (__int128)(bx * bx + by * by) * (cx * ay - cy * ax) +
               (__int128)(cx * cx + cy * cy) * (ax * by - ay * bx) >
           0;
}

static void join(const Mesh *mesh, int32_t edge, int32_t twin) {
    mesh->twin[edge] = twin;
    if (twin != NO_TWIN) {
        mesh->twin[twin] = edge;
    }
}

// Writes the triangle whose first half-edge is `first`, and joins that one to `outside`.
static void set_triangle(const Mesh *mesh, int32_t first, Triangle triangle, int32_t outside) {
    memcpy(mesh->origin + first, triangle.corner, sizeof triangle.corner);
    join(mesh, first, outside);
}

// Walks from one triangle towards the site, and gives the first half-edge of the one that holds it.
static int32_t locate(const Mesh *mesh, int32_t first, Site site) {
    for (int32_t edge = first; edge < first + 3;) {
        if (site_area(mesh->sites[mesh->origin[edge]], mesh->sites[mesh->origin[next_edge(edge)]],
                      site) < 0) {
            edge = first = mesh->twin[edge] - mesh->twin[edge] % 3;
        } else {
            edge++;
        }
    }
    return first;
}

// Every triangle at the newest site has it as its last corner, so its first half-edge faces it.
static void restore_delaunay(const Mesh *mesh, size_t waiting) {
    while (waiting) {
        int32_t near = mesh->unchecked[--waiting];
        int32_t across = mesh->twin[near];
        if (across == NO_TWIN) {
            continue;
        }
        int32_t second = next_edge(across), third = next_edge(second);
        int32_t a = mesh->origin[near], b = mesh->origin[near + 1], site = mesh->origin[near + 2];
        int32_t apex = mesh->origin[third];
        if (!in_circumcircle(mesh->sites[a], mesh->sites[b], mesh->sites[site],
                             mesh->sites[apex])) {
            continue;
        }
        int32_t far = across - across % 3;
        int32_t beyond_a = mesh->twin[second], beyond_b = mesh->twin[third];
        int32_t beside_b = mesh->twin[near + 1];
        set_triangle(mesh, near, (Triangle){{a, apex, site}}, beyond_a);
        set_triangle(mesh, far, (Triangle){{apex, b, site}}, beyond_b);
        join(mesh, far + 1, beside_b);
        join(mesh, near + 1, far + 2);
        mesh->unchecked[waiting++] = near;
        mesh->unchecked[waiting++] = far;
    }
}

// A site on an edge leaves a triangle with no area, which the first flip removes.
static void insert(Mesh *mesh, int32_t holder, int32_t site) {
    int32_t corner[3], outside[3];
    memcpy(corner, mesh->origin + holder, sizeof corner);
    memcpy(outside, mesh->twin + holder, sizeof outside);
    int32_t parts[] = {holder, mesh->edges, mesh->edges + 3};
    mesh->edges += 6;
    for (int i = 0; i < 3; i++) {
        set_triangle(mesh, parts[i], (Triangle){{corner[i], corner[(i + 1) % 3], site}},
                     outside[i]);
        join(mesh, parts[i] + 1, parts[(i + 1) % 3] + 2);
        mesh->unchecked[i] = parts[i];
    }
    restore_delaunay(mesh, 3);
}

// Rounds of growing size keep flips few (Amenta, Choi and Rote, 2003), and a winding path through
// tiles keeps walks short.
static const int32_t *insertion_order(const Site *sites, size_t count, int width, int height,
                                      Arena *arena) {
    size_t columns = (size_t)width / TILE + 1, tiles = columns * ((size_t)height / TILE + 1);
    uint32_t *keys = ARENA_NEW(arena, uint32_t, count);
    uint32_t *starts = ARENA_NEW(arena, uint32_t, ROUNDS * tiles + 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t lot = (uint32_t)i * 2654435761U >> 26;
        size_t round = (size_t)(lot > 0) + (lot > 7);
        size_t row = (size_t)sites[i].y / TILE, column = (size_t)sites[i].x / TILE;
        keys[i] =
            (uint32_t)(round * tiles + row * columns + (row % 2 ? columns - 1 - column : column));
        starts[keys[i] + 1]++;
    }
    for (size_t key = 0; key < ROUNDS * tiles; key++) {
        starts[key + 1] += starts[key];
    }
    int32_t *order = ARENA_NEW(arena, int32_t, count);
    for (size_t i = 0; i < count; i++) {
        order[starts[keys[i]]++] = (int32_t)i;
    }
    return order;
}

Triangles delaunay_triangulate(const Site *sites, size_t count, int width, int height,
                               Arena *arena) {
    Arena scratch = {0};
    Site *all = memcpy(ARENA_NEW(&scratch, Site, count + 3), sites, count * sizeof *sites);
    int32_t outer = (int32_t)count;
    all[outer] = (Site){-FAR_AWAY, -FAR_AWAY};
    all[outer + 1] = (Site){FAR_AWAY, -FAR_AWAY};
    all[outer + 2] = (Site){0, FAR_AWAY};
    Triangle *triangles = ARENA_NEW(arena, Triangle, 2 * count + 1);
    Mesh mesh = {.sites = all,
                 .origin = (int32_t *)triangles,
                 .twin = ARENA_NEW(&scratch, int32_t, 6 * count + 3),
                 .edges = 3,
                 .unchecked = arena_alloc_raw(&scratch, count + 3, sizeof(int32_t))};
    triangles[0] = (Triangle){{outer, outer + 1, outer + 2}};
    mesh.twin[0] = mesh.twin[1] = mesh.twin[2] = NO_TWIN;
    const int32_t *order = insertion_order(sites, count, width, height, &scratch);
    int32_t holder = 0;
    for (size_t i = 0; i < count; i++) {
        holder = locate(&mesh, holder, sites[order[i]]);
        insert(&mesh, holder, order[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < 2 * count + 1; i++) {
        const int32_t *corner = triangles[i].corner;
        if (corner[0] < outer && corner[1] < outer && corner[2] < outer) {
            triangles[kept++] = triangles[i];
        }
    }
    arena_free(&scratch);
    return (Triangles){triangles, kept};
}
