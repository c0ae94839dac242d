// Opens a photo with its depth and calibration, in fog that suits it.
import { without } from "../lib/json.js";
import { rounded } from "../lib/numbers.js";
import { baseName } from "../service/assets.js";
import { CALIBRATION, Pairing } from "./pairing.js";
import { askAboutPhoto, ENCODING_FIELDS } from "./photo-dialog.js";
import { withAssets } from "./scene-files.js";

/** @import { Studio } from "../main.js" */
/** @import { Upload } from "./delivery.js" */

/**
 * Whether a file that might be a model is the LiDAR sweep of a photo.
 * @param {Studio} studio
 * @param {Files} files
 */
export async function hasPointCloud({ connection }, files) {
    const paths = [...files.keys()];
    const may =
        paths.some((path) => /\.ply$/i.test(path)) && paths.some((path) => CALIBRATION.test(path));
    return (
        may && (await Pairing.of(connection, files)).pairs.some(({ scene }) => scene.photo.points)
    );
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
    const pairing = await Pairing.of(studio.connection, files);
    /** @type {string[]} */
    const presets = studio.schema.fields("photo").preset.enum;
    const answer = await askAboutPhoto(
        files,
        pairing,
        presets.filter((preset) => preset !== "none"),
    );
    if (!answer) {
        return undefined;
    }
    const { choice, encoding } = answer;
    const pair = await pairing.chosen({ ...choice, preset: encoding?.preset });
    const { photo: found, camera = {} } = pair.scene;
    const photo = encoding
        ? { ...without(found, await displacedBy(studio, encoding)), ...encoding }
        : found;
    const scene = await withAssets(
        { photo, ...(Object.keys(camera).length > 0 && { camera }) },
        files,
        upload,
    );
    // If the depth cannot be read yet, the scene can still be opened: its error says what to mend.
    const distances = await studio.lane
        .run(() => studio.renders.grid(scene, "distance"))
        .then(
            ({ values }) => values.filter((far, at) => at % 7 === 0 && far < Infinity).sort(),
            () => [],
        );
    const [middle, most] = [0.5, 0.9].map(
        (share) => distances[Math.floor(distances.length * share)],
    );
    const far = Math.min(most, 5 * middle) || 50; // some data sets give the sky a vast depth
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
    const pairing = await Pairing.of(studio.connection, new Map([...names, ...files]));
    const { scene, warnings } = await pairing.chosen(choice);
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
