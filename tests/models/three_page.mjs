// The browser's half of three_views.mjs.
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const FOV = 35;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true, alpha: true });
const draco = new DRACOLoader().setDecoderPath("/node_modules/three/examples/jsm/libs/draco/");
const gltfLoader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);

async function load(file) {
    if (!file.toLowerCase().endsWith(".fbx")) {
        return gltfLoader.loadAsync(`/models/${file}`);
    }
    const model = await new FBXLoader().loadAsync(`/models/${file}`);
    const scene = new THREE.Group().add(model);
    scene.scale.setScalar(model.userData.unitScaleFactor / 100);
    return { scene, animations: model.animations };
}

const KEPT = ["color", "map", "side", "alphaTest", "transparent", "opacity", "vertexColors",
              "depthWrite"];

function unlit(material) {
    return new THREE.MeshBasicMaterial(Object.fromEntries(KEPT.map((key) => [key, material[key]])));
}

function repaint(scene) {
    scene.traverse((object) => {
        if (object.isMesh) {
            const { material } = object;
            object.material = Array.isArray(material) ? material.map(unlit) : unlit(material);
            object.frustumCulled = false;
        }
    });
}

function frame(scene, aspect) {
    const ball = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
    const camera = new THREE.PerspectiveCamera(FOV, aspect, ball.radius / 2, ball.radius * 6);
    camera.position.set(0.5, 0.4, 1).setLength(2.8 * ball.radius).add(ball.center);
    camera.lookAt(ball.center);
    const json = { position: camera.position.toArray(), target: ball.center.toArray(), fov: FOV };
    return { camera, json };
}

export async function draw({ file, width, height, animation, time }) {
    const { scene, animations } = await load(file);
    if (animation !== undefined) {
        const mixer = new THREE.AnimationMixer(scene);
        mixer.clipAction(animations[animation]).play();
        mixer.setTime(time);
    }
    scene.updateMatrixWorld(true);
    const { camera, json } = frame(scene, width / height);
    renderer.setSize(width, height);
    repaint(scene);
    renderer.render(scene, camera);
    return { camera: json, picture: renderer.domElement.toDataURL() };
}
