// The camera's fields.
import { byId } from "../lib/dom.js";
import { rounded } from "../lib/numbers.js";
import { isVector, length, subtract } from "../lib/vector.js";
import { part } from "../lib/parts.js";
import { action } from "./rows.js";

/** @import { Form } from "./form.js" */

const USUAL_DISTANCE = 20;

/**
 * How far the camera stands from its target: a measure of the scene's size.
 * @param {Scene} scene
 */
export function viewingDistance({ camera }) {
    const known = isVector(camera?.position) && isVector(camera?.target);
    return (known && length(subtract(camera.position, camera.target))) || USUAL_DISTANCE;
}

/** @param {Form} form */
export function cameraSection(form) {
    const { draft, schema, renders } = form.studio;
    const camera = form.bind(["camera"], schema.fields("camera"));
    const sameLens = () => {
        const { width, height } = renders.size(draft.scene) ?? byId("picture", HTMLCanvasElement);
        const fx = rounded(height / 2 / Math.tan((camera.value("fov") * Math.PI) / 360), 5);
        return { fx, cx: (width - 1) / 2, cy: (height - 1) / 2 };
    };
    const frameAll = () =>
        camera.set({ position: undefined, target: undefined, height: undefined, pose: undefined });
    const button = part("frame", action, {
        title: "Frame the whole scene",
        icon: "probe",
        act: frameAll,
    });
    return [
        ...form.parts(camera, { seeds: { intrinsics: sameLens } }),
        ...(draft.scene.photo ? [] : [button]),
    ];
}
