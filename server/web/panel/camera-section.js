// The camera's fields.
import { byId } from "../lib/dom.js";
import { rounded } from "../lib/numbers.js";
import { part } from "../lib/parts.js";
import { viewingDistance } from "../viewport/survey.js";
import { frameScene } from "../viewport/framing.js";
import { action } from "./rows.js";

/** @import { Form } from "./form.js" */
/** @import { Field } from "./widgets.js" */

/** @param {Form} form */
export function cameraSection(form) {
    const { draft, schema, renders, camera: cameras } = form.studio;
    const camera = form.bind(["camera"], schema.fields("camera"));
    // Where the scene leaves them to the server, the controls show what it has worked out.
    const placed = cameras.current;
    const { given } = camera;
    const fov = rounded(placed ? cameras.view(placed).fov : camera.value("fov"), 5);
    const spread = 2 * Math.tan((fov * Math.PI) / 360);
    const sameLens = () => {
        const { width, height } = renders.size(draft.scene) ?? byId("picture", HTMLCanvasElement);
        return { fx: rounded(height / spread, 5), cx: (width - 1) / 2, cy: (height - 1) / 2 };
    };
    /** @type {(projection: string) => void} what is at the target keeps its size */
    const setProjection = (projection) => {
        const height = rounded(spread * viewingDistance({ camera: placed }));
        camera.choose("projection", projection, { seeds: { height } });
    };
    /** @type {(name: string) => Partial<Field>} */
    const placeField = (name) => ({
        value: given[name] ?? (given.turn ? undefined : placed?.[name]),
        // A pose that gives way to a position must leave its aim behind, and the other way round.
        ...(placed &&
            (given.pose ?? given.from_model) !== undefined && {
                set: (value) => draft.set(["camera"], { ...placed, [name]: value }),
            }),
    });
    const button = part("frame", action, {
        title: "Frame the whole scene",
        icon: "probe",
        act: () => form.during(frameScene(form.studio)),
    });
    return [
        ...form.parts(camera, {
            seeds: { intrinsics: sameLens },
            fields: {
                position: placeField("position"),
                target: placeField("target"),
                height: { value: given.height ?? placed?.height },
                fov: { value: given.fov ?? fov },
                projection: { set: setProjection },
            },
        }),
        ...(draft.scene.photo ? [] : [button]),
    ];
}
