// The benchmark's scenes in three.js.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

/** three.js has no exponential fog mixed as light, so one line adds it to every material. */
function addFog({ fog_color, fog_density }) {
    THREE.ShaderChunk.tonemapping_fragment = `gl_FragColor.rgb = mix(vec3(${fog_color}),
        gl_FragColor.rgb, exp(-${fog_density} * length(vViewPosition)));`;
}

function instanced(model, placements) {
    const place = new THREE.Object3D();
    return new THREE.Group().add(...model.children.map(({ geometry, material }) => {
        const mesh = new THREE.InstancedMesh(geometry, material, placements.length);
        placements.forEach(({ position, rotation, scale }, index) => {
            place.position.fromArray(position);
            place.rotation.y = THREE.MathUtils.degToRad(rotation[1]);
            place.scale.setScalar(scale);
            place.updateMatrix();
            mesh.setMatrixAt(index, place.matrix);
        });
        return mesh;
    }));
}

function makeSun({ direction, intensity, shadows }, { radius }) {
    const sun = new THREE.DirectionalLight(0xffffff, intensity);
    sun.position.fromArray(direction).setLength(-radius);
    sun.castShadow = shadows;
    sun.shadow.mapSize.set(1024, 1024);
    sun.shadow.normalBias = radius / 512;
    Object.assign(sun.shadow.camera,
        { left: -radius, right: radius, top: radius, bottom: -radius, far: 2 * radius });
    return sun;
}

/** Builds the scene once, and gives the function from a camera to a PNG's data URL. */
export async function load(description) {
    const { width, height, samples } = description;
    addFog(description);
    const renderer = new THREE.WebGLRenderer({ antialias: samples > 1 });
    const loader = new GLTFLoader().setKTX2Loader(
        new KTX2Loader().setTranscoderPath("/node_modules/three/examples/jsm/libs/basis/")
            .detectSupport(renderer));
    const scene = new THREE.Scene();
    scene.background = new THREE.Color(description.background);
    for (const { file, instances } of description.models) {
        const model = (await loader.loadAsync(`/${file}`)).scene;
        scene.add(instances.length ? instanced(model, instances) : model);
    }
    scene.traverse((object) => object.castShadow = object.receiveShadow = true);
    const bounds = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere());
    scene.add(new THREE.AmbientLight(0xffffff, description.ambient));
    scene.add(makeSun(description.sun, bounds));
    scene.updateMatrixWorld();
    scene.matrixWorldAutoUpdate = false;

    renderer.setSize(width, height);
    // Only the camera moves, so the shadow map is drawn once.
    Object.assign(renderer.shadowMap,
        { enabled: description.sun.shadows, autoUpdate: false, needsUpdate: true });

    return ({ position, target, fov }) => {
        const reach = Math.hypot(...position) + bounds.radius;
        const camera = new THREE.PerspectiveCamera(fov, width / height, reach / 500, reach);
        camera.position.fromArray(position);
        camera.lookAt(...target);
        renderer.render(scene, camera);
        return renderer.domElement.toDataURL("image/png");
    };
}
