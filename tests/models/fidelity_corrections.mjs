// Changes to three.js, each of which takes away one of its departures from glTF's specification.
import * as THREE from "three";

const WALLS = 4;

// By name: a chunk of three.js's shader, a piece of it, and what replaces that.
const EDITS = {
    // It roughens a surface wherever its normal changes from pixel to pixel.
    roughness: [["lights_physical_fragment", /oughness \+= geometryRoughness/g, "oughness += 0.0"]],
    // glTF mixes metal and non-metal last, so the metal's reflectance does not dim the transmission.
    metal: [["transmission_fragment", "specularColorBlended", "specularColor"]],
    // The BTDF of KHR_materials_transmission: a lamp behind a wall shows as its mirror image would.
    lamps: [
        ["lights_physical_pars_fragment", "void RE_Direct_Physical(", "vec3 passed = vec3(0.0);\n$&"],
        ["lights_physical_pars_fragment", "vec3 irradiance = dotNL * directLight.color;", `$&
            vec3 l = reflect(directLight.direction, geometryNormal), h = normalize(l + geometryViewDir);
            float a = pow2(material.roughness), nl = saturate(dot(geometryNormal, l));
            passed += directLight.color * nl * material.diffuseContribution *
                (1.0 - F_Schlick(material.specularColor, 1.0, dot(geometryViewDir, h))) *
                D_GGX(a, saturate(dot(geometryNormal, h))) *
                V_GGX_SmithCorrelated(a, nl, saturate(dot(geometryNormal, geometryViewDir)));`],
        ["transmission_fragment", "transmitted.rgb", "transmitted.rgb + passed"]],
    // See drawWalls.
    walls: [["transmission_pars_fragment", /transmissionSamplerMap/g, "behind"]],
};

const behind = { value: null }, peeled = { value: null }, isPeeling = { value: false };

function edit(material, names) {
    material.customProgramCacheKey = () => names.join();
    material.onBeforeCompile = (shader) => {
        const chunks = {};
        for (const [chunk, from, to] of names.flatMap((name) => EDITS[name] ?? [])) {
            const before = chunks[chunk] ?? THREE.ShaderChunk[chunk];
            chunks[chunk] = before.replace(from, to);
            if (chunks[chunk] === before) {
                throw new Error(`three.js's ${chunk} no longer has ${from}`);
            }
        }
        shader.fragmentShader = shader.fragmentShader.replace(
            /#include <(\w+)>/g, (line, chunk) => chunks[chunk] ?? line);
        if (names.includes("walls") && isWall(material)) {
            Object.assign(shader.uniforms, { behind, peeled, isPeeling });
            shader.fragmentShader = shader.fragmentShader.replace("void main() {", `
                uniform sampler2D peeled; uniform bool isPeeling; $&
                if (isPeeling && gl_FragCoord.z <= texelFetch(peeled, ivec2(gl_FragCoord.xy), 0).r + 1e-6)
                    discard;`);
        }
    };
}

function isWall(material) {
    return material.transmission > 0;
}

// three.js shows only opaque things through glass. This peels the glass wall by wall, and draws the
// walls from the farthest to the nearest, each over the picture of those behind it.
function drawWalls(renderer, scene, camera, materials) {
    const { x: width, y: height } = renderer.getDrawingBufferSize(new THREE.Vector2());
    const target = () => new THREE.WebGLRenderTarget(width, height, {
        type: THREE.HalfFloatType, generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter,
        depthTexture: new THREE.DepthTexture(width, height, THREE.FloatType) });
    const draw = (to, nearer, farther) => {
        isPeeling.value = Boolean(nearer);
        peeled.value = nearer?.depthTexture ?? null;
        behind.value = farther?.texture ?? null;
        renderer.setRenderTarget(to);
        renderer.render(scene, camera);
        return to;
    };
    const depths = [];
    while (depths.length < WALLS - 1) {
        depths.push(draw(target(), depths.at(-1)));
    }
    const show = (visible) => materials.filter(isWall).forEach((wall) => { wall.visible = visible; });
    show(false);
    let picture = draw(target());
    show(true);
    for (const nearer of depths.reverse()) {
        picture = draw(target(), nearer, picture);
    }
    draw(null, null, picture);
}

export function drawCorrected(renderer, scene, camera, names) {
    const materials = new Set();
    scene.traverse((object) => object.material?.isMeshStandardMaterial && materials.add(object.material));
    materials.forEach((material) => edit(material, names));
    if (names.includes("walls") && [...materials].some(isWall)) {
        drawWalls(renderer, scene, camera, [...materials]);
    } else {
        renderer.render(scene, camera);
    }
}
