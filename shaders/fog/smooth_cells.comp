// A cell of the froxel grid may be interpolated where the rays at all its corners may. One ray is not
// enough: in the middle of a sharp edge it lies evenly between its neighbours too.
#include "lib/blocks.glsl"

layout(local_size_x = 8, local_size_y = 1) in;
layout(binding = FOG_INPUT_IMAGE, rgba32ui) uniform readonly uimage2D of_rays;
layout(binding = FOG_OUTPUT_IMAGE, rgba32ui) uniform writeonly uimage2D of_cells;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    imageStore(of_cells, cell,
               imageLoad(of_rays, cell) & imageLoad(of_rays, cell + ivec2(1, 0)) &
                   imageLoad(of_rays, cell + ivec2(0, 1)) & imageLoad(of_rays, cell + 1));
}
