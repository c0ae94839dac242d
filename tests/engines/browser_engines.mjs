// Draws the stage in three.js and Babylon.js. Reads {stage, layers} as JSON from standard input,
// and writes a list with one PNG data URL for each layer.
import { readFileSync } from "node:fs";

import { launch, openLocalPage } from "../support/chromium.mjs";

// Both of these run in the page.

async function drawThree({ stage, fog }) {
    const THREE = await import("three");
    const renderer = new THREE.WebGLRenderer({ antialias: false });
    renderer.setSize(stage.output.width, stage.output.height);
    const scene = new THREE.Scene();
    scene.background = new THREE.Color(stage.background);
    const color = Array.isArray(fog.color)
        ? new THREE.Color().fromArray(fog.color)
        : new THREE.Color(...(fog.color.r ? [fog.color.r, fog.color.g, fog.color.b] : [fog.color]));
    scene.fog = fog.type === "Fog"
        ? new THREE.Fog(color, fog.near, fog.far)
        : new THREE.FogExp2(color, fog.density);
    for (const box of stage.objects) {
        const material = new THREE.MeshBasicMaterial({ color: box.material.color });
        const mesh = new THREE.Mesh(new THREE.BoxGeometry(...box.scale), material);
        mesh.position.set(...box.position);
        scene.add(mesh);
    }
    const aspect = stage.output.width / stage.output.height;
    const camera = new THREE.PerspectiveCamera(stage.camera.fov, aspect, 0.5, 500);
    camera.position.set(...stage.camera.position);
    camera.lookAt(...stage.camera.target);
    renderer.render(scene, camera);
    const picture = renderer.domElement.toDataURL();
    renderer.forceContextLoss();
    return picture;
}

async function drawBabylon({ stage, fog }) {
    const { BABYLON, document } = globalThis;
    const { Color3, Vector3 } = BABYLON;
    const canvas = Object.assign(document.createElement("canvas"), {
        width: stage.output.width,
        height: stage.output.height,
    });
    const engine = new BABYLON.Engine(canvas, false, { loseContextOnDispose: true });
    const scene = new BABYLON.Scene(engine);
    scene.useRightHandedSystem = true;
    scene.clearColor = Color3.FromHexString(stage.background).toColor4();
    scene.fogMode = BABYLON.Scene[fog.fogMode];
    for (const key of ["fogDensity", "fogStart", "fogEnd"]) {
        scene[key] = fog[key] ?? scene[key];
    }
    scene.fogColor = fog.fogColor ? Color3.FromArray(fog.fogColor) : scene.fogColor;
    for (const box of stage.objects) {
        const [width, height, depth] = box.scale;
        const mesh = BABYLON.MeshBuilder.CreateBox("box", { width, height, depth }, scene);
        mesh.position = Vector3.FromArray(box.position);
        const color = Color3.FromHexString(box.material.color);
        mesh.material = fog.material === "PBRMaterial"
            ? Object.assign(new BABYLON.PBRMaterial("unlit", scene),
                { unlit: true, albedoColor: color.toLinearSpace() })
            : Object.assign(new BABYLON.StandardMaterial("unlit", scene),
                { disableLighting: true, emissiveColor: color });
    }
    const camera = new BABYLON.TargetCamera("eye", Vector3.FromArray(stage.camera.position), scene);
    camera.setTarget(Vector3.FromArray(stage.camera.target));
    camera.fov = stage.camera.fov * Math.PI / 180;
    await scene.whenReadyAsync();
    scene.render();
    const picture = canvas.toDataURL();
    engine.dispose();
    return picture;
}

const { stage, layers } = JSON.parse(readFileSync(0, "utf8"));
const browser = await launch();
try {
    const page = await openLocalPage(browser);
    await page.addScriptTag({ url: "/node_modules/babylonjs/babylon.js" });
    const pictures = [];
    for (const fog of layers) {
        const draw = fog.engine === "three" ? drawThree : drawBabylon;
        pictures.push(await page.evaluate(draw, { stage, fog }));
    }
    console.log(JSON.stringify(pictures));
} finally {
    await browser.close();
}
