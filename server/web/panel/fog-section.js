// The list of fog layers.
import { isObject, without } from "../lib/json.js";
import { rounded } from "../lib/numbers.js";
import { part } from "../lib/parts.js";
import { keyword } from "../service/renders.js";
import { layerPath, layersOf, samePath } from "../state/selection.js";
import { engineExtras, engineRow, newLayer } from "./fog-engines.js";
import { modeSeeds, noiseSeed, VISIBLE_DEPTH } from "./fog-seeds.js";
import { action, group } from "./rows.js";
import { isRandom } from "./widgets.js";

/** @import { Survey } from "../viewport/survey.js" */
/** @import { Binding, Members } from "./binding.js" */
/** @import { Extras, Form } from "./form.js" */

const OPEN_LAYERS = 3;
const EVEN_MODES = ["smoothstep", "linear", "exp", "exp2"]; // the same in every direction

/** @type {(layer: Json) => Members} a bare name is a preset's */
const asObject = (layer) => (typeof layer === "string" ? { preset: layer } : layer);

/**
 * A layer's visibility from its density, or the other way round.
 * @param {Binding} layer
 * @param {Json} value
 */
function converse(layer, value) {
    const depth = layer.value("mode") === "exp2" ? Math.sqrt(VISIBLE_DEPTH) : VISIBLE_DEPTH;
    return value > 0 ? rounded(depth / value) : undefined;
}

/**
 * Changes the mode. Even fog keeps the range that it had; the density of fog that lies in one place
 * means something else in another mode, and is fitted to the scene afresh.
 * @param {Binding} layer
 * @param {string} mode
 * @param {Survey} view
 */
function changeMode(layer, mode, view) {
    const seeds = modeSeeds(view, mode);
    const { end, visibility, density } = layer.inForce;
    const wasEven = EVEN_MODES.includes(layer.value("mode"));
    const range = wasEven && (end ?? visibility ?? converse(layer, density));
    const keeps = range > 0 && (EVEN_MODES.includes(mode) || mode === "height");
    const dense = layer.fields.visibility["x-when"].mode.includes(mode);
    layer.choose("mode", mode, {
        seeds: keeps ? { ...seeds, end: range, visibility: range } : seeds,
        changes: dense && !keeps ? { visibility: seeds.visibility } : {},
    });
}

/**
 * What is in force, without what goes without saying.
 * @param {Form} form
 * @param {Members} values
 * @param {Record<string, Schema>} fields
 * @returns {Members}
 */
function spelledOut(form, values, fields) {
    const entries = Object.entries(values)
        .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(fields[name].default))
        .map(([name, value]) => [
            name,
            isObject(value)
                ? spelledOut(form, value, form.studio.schema.members(fields[name]))
                : value,
        ]);
    return without(Object.fromEntries(entries), [
        "preset",
        ...(values.visibility ? ["density"] : []),
    ]);
}

/**
 * @param {Form} form
 * @param {Binding} layer
 * @param {(layer: Members) => void} replace
 * @returns {Extras}
 */
function ownLayerExtras(form, layer, replace) {
    const { given, inForce } = layer;
    const source =
        given.density === undefined && layer.value("visibility") ? "visibility" : "density";
    const amount = isRandom(given[source]) ? inForce[source] : layer.value(source);
    const { name, space } = given;
    /** @type {(preset: Json) => void} without a preset, the layer keeps the look that it had */
    const setPreset = (preset) =>
        replace(
            preset
                ? { ...(name && { name }), preset, ...(space && { space }) }
                : {
                      ...spelledOut(form, inForce, layer.fields),
                      ...without(given, ["preset", ...objectsIn(inForce)]),
                  },
        );
    const ofPhotos = form.studio.draft.scene.photo || given.forward_scattering;
    return {
        omit: [
            ...(ofPhotos ? [] : ["forward_scattering"]),
            ...(layer.value("scattering") ? ["color", "sun", "lamps"] : []), // they have no effect
        ],
        fields: {
            inscattering: { value: layer.value("inscattering") ?? layer.value("extinction") },
            [source === "density" ? "visibility" : "density"]: { value: converse(layer, amount) },
            mode: { set: (mode) => form.fitted((view) => changeMode(layer, mode, view)) },
            preset: { set: setPreset },
        },
    };
}

/** @type {(values: Members) => string[]} */
const objectsIn = (values) => Object.keys(values).filter((name) => isObject(values[name]));

/**
 * @param {Form} form
 * @param {number} at
 * @returns {Binding}
 */
export function bindLayer(form, at) {
    const { draft, schema, resolver } = form.studio;
    const kinds = schema.layerKinds;
    const read = () => asObject(layersOf(draft.scene)[at]);
    const inForce = () => resolver.values.fog?.[at];
    const named = keyword(read()?.engine ?? "");
    const fields = kinds.get(kinds.has(named) ? named : inForce()?.engine)?.properties ?? {};
    return form.bind(layerPath(draft.scene, at), fields, {
        read,
        inForce,
        write: (value, options) => draft.set(layerPath(draft.scene, at), value, options),
    });
}

/**
 * @param {Form} form
 * @param {Binding} layer
 * @param {number} at
 */
function layerRows(form, layer, at) {
    const { draft } = form.studio;
    const engine = layer.fields.engine?.enum[0] ?? "";
    /** @type {(value: Json) => void} */
    const replace = (value) => draft.set(layerPath(draft.scene, at), value);
    if (isRandom(layer.given)) {
        const field = { pointer: layer.pointer, value: layer.given, set: replace };
        return [form.jsonRow(field, "Random fog", "The scene's `seed` and `name` pick the draw.")];
    }
    /** @type {(space: Json) => void} all layers must agree */
    const setSpace = (space) => {
        const all = layersOf(draft.scene).map((one) => ({
            ...without(asObject(one), ["space"]),
            ...(space && { space }),
        }));
        draft.set(["fog"], Array.isArray(draft.scene.fog) ? all : all[0]);
    };
    const extras = engine
        ? engineExtras(form, layer, engine)
        : layer.fields.mode && ownLayerExtras(form, layer, replace);
    return [
        engineRow(form, layer, at),
        ...form.parts(layer, {
            ...extras,
            omit: ["engine", ...(extras?.omit ?? [])],
            fields: { ...extras?.fields, space: { set: setSpace } },
            seeds: { noise: noiseSeed },
        }),
    ];
}

/**
 * @param {Form} form
 * @param {number} at
 */
function layerGroup(form, at) {
    const { draft, selection } = form.studio;
    const layer = bindLayer(form, at);
    const { name, preset, engine } = layer.given;
    const note = name ?? preset ?? engine ?? layer.value("mode");
    return part(`/fog/${at}`, group, {
        style: "panel",
        title: `Layer ${at + 1}`,
        note: isRandom(layer.given) || isObject(note) ? "random" : String(note),
        open: at < OPEN_LAYERS,
        atFault: form.isAtFault(layer.pointer),
        selected: samePath(selection.path, ["fog", at]) ? selection.turn : undefined,
        parts: () => layerRows(form, layer, at),
        remove() {
            selection.select();
            draft.set(layerPath(draft.scene, at), undefined);
        },
    });
}

/** @param {Form} form */
export function fogSection(form) {
    const { draft, selection } = form.studio;
    /** @param {Survey} view */
    const add = (view) => {
        const layers = layersOf(draft.scene);
        draft.set(["fog"], [...layers, newLayer(form, layers.length, view)]);
        selection.select(["fog", layers.length]);
    };
    return [
        ...layersOf(draft.scene).map((_, at) => layerGroup(form, at)),
        part("add layer", action, {
            title: "Add layer",
            icon: "plus",
            act: () => form.fitted(add),
        }),
    ];
}
