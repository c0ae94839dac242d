// The browser's half of fidelity_views.mjs: a Brume scene of one model in a panorama, in three.js.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

import { drawCorrected } from "./fidelity_corrections.mjs";

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true, alpha: true, antialias: true });
renderer.toneMapping = THREE.ACESFilmicToneMapping;
const loader = new GLTFLoader().setKTX2Loader(
    new KTX2Loader().setTranscoderPath("/node_modules/three/examples/jsm/libs/basis/")
        .detectSupport(renderer));
const rooms = new Map();

async function room(file) {
    if (!rooms.has(file)) {
        const texture = await new HDRLoader().loadAsync(`/models/${file}`);
        texture.mapping = THREE.EquirectangularReflectionMapping;
        rooms.set(file, texture);
    }
    return rooms.get(file);
}

function usesExtension({ transmission, clearcoat, sheen, iridescence, anisotropy }) {
    return transmission > 0 || clearcoat > 0 || sheen > 0 || iridescence > 0 || anisotropy > 0;
}

// White where a material with an extension shows.
function maskOf(model, camera) {
    model.traverse((object) => {
        if (object.isMesh) {
            object.material = new THREE.MeshBasicMaterial({
                color: usesExtension(object.material) ? "white" : "black",
                side: object.material.side,
                toneMapped: false,
            });
        }
    });
    renderer.render(new THREE.Scene().add(model), camera);
    return renderer.domElement.toDataURL();
}

export async function draw({ output, camera: view, background, lights, objects, corrections = [] }) {
    const model = (await loader.loadAsync(`/models/${objects[0].model}`)).scene;
    const scene = new THREE.Scene().add(model);
    scene.environment = await room(lights[0].panorama);
    scene.background = background.panorama ? scene.environment : null;
    const distance = new THREE.Vector3(...view.position).distanceTo(new THREE.Vector3(...view.target));
    const camera = new THREE.PerspectiveCamera(view.fov, output.width / output.height,
                                               distance / 20, distance * 20);
    camera.position.set(...view.position);
    camera.lookAt(...view.target);
    renderer.setSize(output.width, output.height);
    drawCorrected(renderer, scene, camera, corrections);
    const picture = renderer.domElement.toDataURL();
    return { picture, mask: maskOf(model, camera) };
}
