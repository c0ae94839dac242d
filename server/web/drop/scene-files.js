// Files that a scene names by path. The service opens no paths, so they become assets.
import { pretty } from "../lib/json.js";
import { flatten } from "../lib/objects.js";
import { assetsIn } from "../service/assets.js";
import { readScene } from "../state/draft.js";
import { ARCHIVE, MODEL } from "./model.js";
import { zip } from "./zip.js";

/** @import { Upload } from "./delivery.js" */

// Keys whose text may look like a file's name, and is not one.
const LABELS = ["name", "entry", "on", "animation", "variant", "from_model"];

/**
 * The file that a string stands for. Files picked one by one come without their folders.
 * @param {string} key
 * @param {Json} value
 * @param {string[]} paths
 */
function fileFor(key, value, paths) {
    if (typeof value !== "string" || LABELS.includes(key)) {
        return undefined;
    }
    const name = value.replace(/\\/g, "/").replace(/^\.\//, "");
    return (
        paths.find((path) => path === name) ??
        paths.find((path) => path.endsWith(`/${name}`) || name.endsWith(`/${path}`))
    );
}

/**
 * @param {Scene} scene
 * @param {string[]} paths
 * @returns {string[]} those that the scene names
 */
export function namedFiles(scene, paths) {
    /** @type {Set<string | undefined>} */
    const named = new Set();
    JSON.stringify(scene, (key, value) => {
        named.add(fileFor(key, value, paths));
        return value;
    });
    return paths.filter((path) => named.has(path));
}

/**
 * The scene with asset ids in place of the files' names.
 * @param {Scene} scene
 * @param {Files} files
 * @param {Upload} upload
 * @returns {Promise<Scene>}
 */
export async function withAssets(scene, files, upload) {
    const paths = namedFiles(scene, [...files.keys()]);
    /** @type {Map<string | undefined, string>} */
    const ids = new Map();
    for (const [path, file] of [...files].filter(([name]) => paths.includes(name))) {
        ids.set(path, await upload(file, path));
    }
    return JSON.parse(
        JSON.stringify(scene),
        (key, value) => ids.get(fileFor(key, value, paths)) ?? value,
    );
}

/**
 * A model finds its materials, textures and buffers only in its own ZIP. So if files came that the
 * scene does not name, its models go into one ZIP with everything else.
 * @param {Scene} scene which is changed
 * @param {Files} files
 * @param {Upload} upload
 */
async function packModels(scene, files, upload) {
    const paths = [...files.keys()];
    const models = flatten(scene.objects)
        .map(({ object }) => ({ object, path: fileFor("model", object?.model, paths) }))
        .filter(({ path }) => path && MODEL.test(path));
    if (models.length > 0 && namedFiles(scene, paths).length < paths.length) {
        const loose = new Map([...files].filter(([path]) => !ARCHIVE.test(path)));
        const id = await upload(await zip(loose), `${models[0].path}.zip`);
        models.forEach(({ object, path }) => Object.assign(object, { model: id, entry: path }));
    }
}

/**
 * A scene that was saved as JSON names its files by their hashes, which the server works out. So
 * each file is offered, and then all as the ZIP that a model with its files would have become.
 * @param {string} text
 * @param {Files} files
 * @param {Upload} upload
 */
async function supplyAssets(text, files, upload) {
    const wanted = new Set(assetsIn(text));
    const rest = new Map(files);
    for (const [path, file] of files) {
        if (wanted.size > 0 && file.size > 0 && wanted.delete(await upload(file, path))) {
            rest.delete(path);
        }
    }
    const model = [...rest.keys()].find((path) => MODEL.test(path));
    if (wanted.size > 0 && model && rest.size > 1) {
        await upload(await zip(rest), `${model}.zip`);
    }
}

/**
 * Stores the files that a scene needs.
 * @param {{path: string, text: string}} source the scene's own file
 * @param {Files} files
 * @param {Upload} upload
 * @returns {Promise<string>} its text, rewritten only if it names some by path
 */
export async function attachFiles({ path, text }, files, upload) {
    // Names in the scene are relative to its own folder.
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const others = new Map(
        [...files]
            .filter(([name]) => name !== path)
            .map(([name, file]) => [
                name.startsWith(folder) ? name.slice(folder.length) : name,
                file,
            ]),
    );
    const scene = readScene(text) ?? {};
    await supplyAssets(text, others, upload);
    if (namedFiles(scene, [...others.keys()]).length === 0) {
        return text;
    }
    await packModels(scene, others, upload);
    return `${pretty(await withAssets(scene, others, upload))}\n`;
}
