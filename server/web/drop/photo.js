// Asks how a photo's depth is to be read, and puts the photo in fog that suits it. Which files belong
// together, and what their calibration says, is worked out by the server, as for `brume dataset`.
import { byId, confirmed, offer, setText } from "../lib/dom.js";
import { without } from "../lib/json.js";
import { rounded } from "../lib/numbers.js";
import { baseName } from "../service/assets.js";
import { withAssets } from "./scene-files.js";

/** @import { Studio } from "../main.js" */
/** @import { Upload } from "./delivery.js" */

// Formats that the server does not read are here too, so that it gets to name them.
export const PICTURE =
    /\.(png|jpe?g|webp|pfm|np[yz]|exr|tiff?|p[gpbn]m|bmp|gif|avif|hei[cf]|hdr)$/i;
export const CALIBRATION = /\.(json|txt|ya?ml|xml|log|conf|ini|cfg)$/i;
const POINTS = /\.(bin|pcd|ply)$/i;
const FLOATS = /\.(pfm|np[yz]|exr|tiff?)$/i;
const LARGEST_TEXT = 24e6;

const NO_DEPTH = "None: take the ground as level";
const AS_FOUND = "As its files say";
const ENCODING_FIELDS = ["preset", "depth_kind", "depth_scale", "nearest", "farthest"];

/** @type {Record<string, Record<string, Json>>} besides the schema's data sets */
const ENCODINGS = {
    "Millimetres": { depth_scale: 0.001 },
    "Centimetres": { depth_scale: 0.01 },
    "Metres": { depth_scale: 1 },
    "Disparity in pixels": { depth_kind: "disparity", depth_scale: 1 },
    "Relative inverse depth, from 1 to 50 m": { depth_kind: "inverse", nearest: 1, farthest: 50 },
};

/**
 * @typedef {{photo: string, scene: Scene, warnings: string[]}} Pair the scene names files by path
 * @typedef {{photo?: string, depth?: string, preset?: string}} Choice
 */

/**
 * @param {Studio} studio
 * @param {Files} files
 * @param {Choice} [choice] of the user's, which goes before the files' names
 * @returns {Promise<{pairs: Pair[], failed: {photo: string, error: string}[]}>}
 */
async function pairing({ connection }, files, choice) {
    const listed = [...files].map(async ([name, file]) =>
        CALIBRATION.test(name) && file.size < LARGEST_TEXT
            ? { name, text: await file.text() }
            : { name },
    );
    return connection.json(
        "v1/pairs",
        JSON.stringify({ files: await Promise.all(listed), ...choice }),
    );
}

/**
 * @param {Studio} studio
 * @param {Files} files
 * @param {Choice} choice
 */
async function chosenPair(studio, files, choice) {
    const { pairs, failed } = await pairing(studio, files, choice);
    if (pairs.length === 0) {
        throw new Error(
            `${baseName(choice.photo ?? "")}: ${failed[0]?.error ?? "this is not a photo."}`,
        );
    }
    return pairs[0];
}

/**
 * Whether a file that might be a model is the LiDAR sweep of a photo.
 * @param {Studio} studio
 * @param {Files} files
 */
export async function hasPointCloud(studio, files) {
    const paths = [...files.keys()];
    const may =
        paths.some((path) => /\.ply$/i.test(path)) && paths.some((path) => CALIBRATION.test(path));
    return may && (await pairing(studio, files)).pairs.some(({ scene }) => scene.photo.points);
}

/**
 * Of files whose names do not pair them, the one most like a depth map. It only fills in the form.
 * @param {Files} files
 * @param {string[]} paths
 */
async function likeliestDepth(files, paths) {
    const scores = await Promise.all(
        paths.map(async (path) => {
            const head = await files.get(path)?.slice(0, 26).arrayBuffer();
            const greyPng = /\.png$/i.test(path) && new Uint8Array(head ?? [])[25] === 0;
            return (
                2 * Number(FLOATS.test(path) || POINTS.test(path)) +
                Number(greyPng || /\.pgm$/i.test(path))
            );
        }),
    );
    return paths.length > 1 ? paths[scores.lastIndexOf(Math.max(...scores))] : undefined;
}

/** @type {(photo: Json) => string} what a pair says of its encoding, or nothing */
const encodingFound = (photo) =>
    ENCODING_FIELDS.filter((name) => name in photo)
        .map((name) => `${name} ${photo[name]}`)
        .join(", ");

/**
 * @param {Studio} studio
 * @param {Files} files
 * @returns {Promise<{choice: Choice, encoding?: Record<string, Json>} | undefined>}
 */
async function ask(studio, files) {
    const { pairs } = await pairing(studio, files);
    const paths = [...files.keys()]
        .filter((path) => PICTURE.test(path) || POINTS.test(path))
        .sort();
    const guess = pairs.length > 0 ? undefined : await likeliestDepth(files, paths);
    const photos = [
        ...new Set([
            ...pairs.map(({ photo }) => photo),
            ...paths.filter((path) => !POINTS.test(path)),
        ]),
    ];
    /** @type {string[]} */
    const presets = studio.schema
        .fields("photo")
        .preset.enum.filter((/** @type {string} */ one) => one !== "none");
    const encodings = {
        ...ENCODINGS,
        ...Object.fromEntries(presets.map((preset) => [`Data set: ${preset}`, { preset }])),
    };
    const color = offer("photo-color", photos, photos.find((path) => path !== guess) ?? photos[0]);
    const [depth, encoding] = ["photo-depth", "photo-encoding"].map((id) =>
        byId(id, HTMLSelectElement),
    );
    const choice = () => ({
        photo: color.value,
        depth: depth.value === NO_DEPTH ? undefined : depth.value,
    });

    async function showEncodings() {
        const asked = choice();
        const pair = await chosenPair(studio, files, asked).catch((error) => ({
            scene: { photo: {} },
            warnings: [error.message],
        }));
        if (JSON.stringify(asked) === JSON.stringify(choice())) {
            const found = encodingFound(pair.scene.photo);
            const usual = FLOATS.test(depth.value) ? "Metres" : "Millimetres";
            offer(
                "photo-encoding",
                [...(found ? [AS_FOUND] : []), ...Object.keys(encodings)],
                found ? AS_FOUND : usual,
            );
            encoding.options[0].text += found && `: ${found}`;
            byId("photo-values").hidden =
                !asked.depth || POINTS.test(asked.depth) || "points" in pair.scene.photo;
            setText(byId("photo-notes"), pair.warnings.join("\n"));
        }
    }
    function showDepths() {
        const own = pairs.find(({ photo }) => photo === color.value)?.scene.photo;
        const others = paths.filter((path) => path !== color.value);
        const fallback =
            others.length === 1
                ? others[0]
                : others.find((path) => path === guess && paths.length === 2);
        offer(
            "photo-depth",
            [...others, NO_DEPTH],
            own?.depth ?? own?.points ?? fallback ?? NO_DEPTH,
        );
        return showEncodings();
    }
    color.onchange = showDepths;
    depth.onchange = showEncodings;
    await showDepths();
    const goOn = await confirmed(byId("photo-dialog", HTMLDialogElement));
    return goOn
        ? {
              choice: choice(),
              encoding: byId("photo-values").hidden ? undefined : encodings[encoding.value],
          }
        : undefined;
}

/**
 * The fields of `photo` that have no meaning for the kind of depth that an encoding has.
 * @param {Studio} studio
 * @param {Record<string, Json>} encoding a photo, or some of its fields
 */
async function ofOtherKinds({ resolver, schema }, { preset, depth_kind }) {
    const { values } = await resolver.ask(JSON.stringify({ photo: { preset, depth_kind } }));
    return Object.entries(schema.fields("photo"))
        .filter(
            ([, field]) => field["x-when"]?.depth_kind?.includes(values.photo.depth_kind) === false,
        )
        .map(([name]) => name);
}

/**
 * The fields of `photo` that make way for a new encoding: a scale would go before a preset's own.
 * @param {Studio} studio
 * @param {Record<string, Json>} encoding
 */
export async function displacedBy(studio, encoding) {
    return [...ENCODING_FIELDS, ...(await ofOtherKinds(studio, encoding))].filter(
        (name) => !(name in encoding),
    );
}

/**
 * @param {Studio} studio
 * @param {Files} files one or more pictures, and what came with them
 * @param {Upload} upload
 * @returns {Promise<Scene | undefined>} nothing if the user cancelled
 */
export async function photoScene(studio, files, upload) {
    const answer = await ask(studio, files);
    if (!answer) {
        return undefined;
    }
    const { choice, encoding } = answer;
    const pair = await chosenPair(studio, files, { ...choice, preset: encoding?.preset });
    // One frame is opened, so the light of its sequence's other frames is not wanted.
    const found = without(pair.scene.photo, ["airlight_from"]);
    const photo = encoding
        ? { ...without(found, await displacedBy(studio, encoding)), ...encoding }
        : found;
    const scene = await withAssets({ ...pair.scene, photo }, files, upload);
    // If the depth cannot be read yet, the scene can still be opened: its error says what to mend.
    const distances = await studio.lane
        .run(() => studio.renders.grid(scene, "distance"))
        .then(
            ({ values }) => values.filter((far, at) => at % 7 === 0 && far < Infinity).sort(),
            () => [],
        );
    const far = distances[Math.floor(distances.length * 0.9)] || 50;
    return {
        name: baseName(pair.photo),
        ...scene,
        fog: [{ mode: "exp", visibility: rounded(far * 6, 2), color: "#dfe4ea" }],
    };
}

/**
 * The draft, which has a photo, with what some calibration files say of it.
 * @param {Studio} studio
 * @param {Files} files
 * @returns {Promise<Scene>}
 */
export async function calibrated(studio, files) {
    const { draft, assets } = studio;
    const { photo, camera } = draft.scene;
    const source = photo.depth ?? photo.points;
    const choice = {
        photo: assets.nameOf(photo.color) ?? "photo.png",
        depth: source && (assets.nameOf(source) ?? (photo.points ? "points.bin" : "depth.png")),
        preset: photo.preset,
    };
    const names = [choice.photo, choice.depth]
        .filter(Boolean)
        .map((name) => /** @type {const} */ ([name, new Blob()]));
    const { scene, warnings } = await chosenPair(studio, new Map([...names, ...files]), choice);
    const fields = studio.schema.fields("photo");
    // The files and the encoding stay as they are; a calibration adds numbers.
    const learnt = Object.entries(without(scene.photo, await ofOtherKinds(studio, photo))).filter(
        ([name]) => ["number", "matrix"].includes(fields[name]["x-kind"]),
    );
    if (!scene.camera?.intrinsics && learnt.length === 0) {
        throw new Error(warnings[0] ?? `No camera was found in ${[...files.keys()].join(", ")}.`);
    }
    return {
        ...draft.scene,
        photo: { ...photo, ...Object.fromEntries(learnt) },
        ...(scene.camera?.intrinsics && {
            camera: {
                ...without(camera ?? {}, ["fov"]),
                ...scene.camera,
            },
        }),
    };
}
