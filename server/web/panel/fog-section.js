// The list of fog layers.
import { isObject, without } from "../lib/json.js";
import { rounded } from "../lib/numbers.js";
import { isVector } from "../lib/vector.js";
import { keyword } from "../service/renders.js";
import { viewingDistance } from "./camera-section.js";
import { part } from "../lib/parts.js";
import { action, group } from "./rows.js";

/** @import { Binding, Members } from "./binding.js" */
/** @import { Extras, Form } from "./form.js" */

const OPEN_LAYERS = 3;
const VISIBLE_DEPTH = -Math.log(0.05); // the optical depth that defines visibility

/** @type {(scene: Scene) => Json[]} */
const layersOf = (scene) => [scene.fog ?? []].flat();

/** @type {(layer: Json) => Members} a bare name is a preset's */
const asObject = (layer) => (typeof layer === "string" ? { preset: layer } : layer);

/**
 * A layer's visibility from its density, or the other way round.
 * @param {Binding} layer
 * @param {number} value
 */
function converse(layer, value) {
    const depth =
        keyword(layer.value("mode")) === "exp2" ? Math.sqrt(VISIBLE_DEPTH) : VISIBLE_DEPTH;
    return value > 0 ? rounded(depth / value) : undefined;
}

/**
 * Changes the mode, but keeps the fog on the scale it had, which the new mode's defaults would not.
 * @param {Scene} scene
 * @param {Binding} layer
 * @param {string} mode
 */
function changeMode(scene, layer, mode) {
    const before = layer.applicable;
    const visibility = layer.value("visibility") ?? converse(layer, layer.value("density"));
    const reach =
        (before.includes("end") ? layer.value("end") : before.includes("density") && visibility) ||
        3 * viewingDistance(scene);
    /** @type {Members} */
    const fitting = { start: 0, end: reach, visibility: reach };
    if (isVector(scene.camera?.target)) {
        fitting.position = scene.camera.target;
        fitting.scale = rounded(viewingDistance(scene) / 2, 2);
    }
    layer.set({ ...without(fitting, before), mode });
}

/**
 * @param {Form} form
 * @param {Binding} layer
 * @param {(layer: Members) => void} replace
 * @returns {Extras}
 */
function ownLayerExtras({ studio: { draft } }, layer, replace) {
    const { density, visibility } = layer.effective;
    const derived = converse(layer, visibility ?? density ?? layer.fields.density.default);
    const { name, space } = layer.given;
    return {
        fields: {
            [visibility === undefined ? "visibility" : "density"]: { value: derived },
            mode: { set: (mode) => changeMode(draft.scene, layer, mode) },
            // A new preset starts afresh; without one, the layer keeps the look that it had.
            preset: {
                set: (preset) =>
                    replace(
                        preset
                            ? { ...(name && { name }), preset, ...(space && { space }) }
                            : without(layer.spelledOut, ["preset"]),
                    ),
            },
        },
    };
}

/**
 * @param {Form} form
 * @param {number} at
 */
function layerGroup(form, at) {
    const { draft, schema } = form.studio;
    const kinds = schema.layerKinds;
    const listed = Array.isArray(draft.scene.fog);
    const path = listed ? ["fog", at] : ["fog"];
    const read = () => asObject(layersOf(draft.scene)[at]);
    const engine = isObject(read()) ? keyword(read().engine ?? "") : "";
    const fields = kinds.get(engine)?.properties ?? {};
    const layer = form.bind(path, fields, {
        read,
        write: (value, options) => draft.set(path, value, options),
        inherit: ({ preset }) => fields.preset?.["x-presets"]?.[keyword(preset)]?.layer ?? {},
    });
    const parts = () => [
        form.row({
            pointer: `${layer.pointer}/engine`,
            schema: {
                title: "Engine",
                description: "Whose parameters the layer takes: Brume's own, or an engine's.",
                enum: [...kinds.keys()],
                default: "",
            },
            names: Object.fromEntries(
                [...kinds].map(([name, { title }]) => [name, name ? title : "Brume"]),
            ),
            value: engine,
            given: engine !== "",
            resettable: false,
            set: (chosen) => draft.set(path, chosen ? { engine: chosen } : newLayer(draft.scene)),
        }),
        ...form.parts(
            layer,
            engine
                ? { omit: ["engine"] }
                : ownLayerExtras(form, layer, (value) => draft.set(path, value)),
        ),
    ];
    const { name, preset } = layer.given;
    return part(`/fog/${at}`, group, {
        style: "panel",
        title: `Layer ${at + 1}`,
        note: String(name ?? preset ?? (engine || layer.value("mode"))),
        open: at < OPEN_LAYERS || at === layersOf(draft.scene).length - 1,
        parts,
        remove: () => draft.set(path, undefined),
    });
}

/**
 * Thin enough to see the scene through, and of a piece with the fog that is there.
 * @param {Scene} scene
 */
function newLayer(scene) {
    const [first] = layersOf(scene).filter((layer) => isObject(layer) && !layer.engine);
    return {
        mode: "exp",
        visibility: rounded(6 * viewingDistance(scene), 1),
        color: first?.color ?? "#dfe4ea",
        ...(first?.space && { space: first.space }),
    };
}

/** @param {Form} form */
export function fogSection(form) {
    const { draft } = form.studio;
    const add = () => draft.set(["fog"], [...layersOf(draft.scene), newLayer(draft.scene)]);
    return [
        ...layersOf(draft.scene).map((_, at) => layerGroup(form, at)),
        part("add layer", action, { title: "Add layer", icon: "plus", act: add }),
    ];
}
