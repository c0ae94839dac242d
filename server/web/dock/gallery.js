// A new scene, the examples, and the drafts that other tabs left behind.
import { namedFiles, withAssets } from "../drop/scene-files.js";
import { button, byId, element, icon } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { shelvedDrafts } from "../state/autosave.js";

/** @import { Assets } from "../service/assets.js" */
/** @import { Connection } from "../service/connection.js" */
/** @import { Studio } from "../main.js" */

const FIRST = "valley.json";

const NEW_SCENE = {
    name: "New scene",
    camera: { position: [0, 3, 12], target: [0, 1, 0] },
    background: "sky",
    lights: [
        { type: "directional", direction: [-2, -3, -2], intensity: 2.2, shadows: true },
        { type: "environment" },
    ],
    objects: [{ name: "ground", shape: "plane", scale: 400, material: { color: "#6b7a66" } }],
    fog: [{ mode: "height", visibility: 400, color: "#dfe4ea" }],
};

/** @typedef {{title: string, thumbnail?: string, text: () => Promise<string>}} Example */

/**
 * @param {Connection} connection
 * @param {Assets} assets
 * @returns {Promise<Example[]>} the first is the one to open on a first visit
 */
export async function loadExamples(connection, assets) {
    /** @type {string[]} */
    const names = await connection.json("gallery.json");
    /** @type {(name: string) => Promise<[string, Blob]>} */
    const fetchFile = async (name) => [
        name,
        new Blob([(await connection.request(`examples/${name}`)).content]),
    ];

    const scenes = names
        .filter((name) => /^[^/]+\.json$/.test(name))
        .sort((a, b) => Number(b === FIRST) - Number(a === FIRST));
    return Promise.all(
        scenes.map(async (name) => {
            const scene = await connection.json(`examples/${name}`);
            const thumbnail = `thumbnails/${name.replace(/json$/, "jpg")}`;
            return {
                title: String(scene.name ?? name.replace(/\.json$/, "").replace(/[-_]/g, " ")),
                thumbnail: names.includes(thumbnail) ? `examples/${thumbnail}` : undefined,
                text: async () => {
                    const files = new Map(
                        await Promise.all(namedFiles(scene, names).map(fetchFile)),
                    );
                    const stored = await withAssets(
                        scene,
                        files,
                        async (file, path) => (await assets.upload(file, path)).id,
                    );
                    return `${pretty(stored)}\n`;
                },
            };
        }),
    );
}

/**
 * @param {string} title
 * @param {HTMLElement} face
 * @param {() => void} open
 */
const card = (title, face, open) =>
    button({ "class": "card", title, "aria-label": title }, open, face, element("span", {}, title));

/**
 * @param {Studio} studio
 * @param {Example[]} examples
 */
export function showGallery({ draft, notices, selection }, examples) {
    const cards = examples.map(({ title, thumbnail, text }) =>
        card(
            title,
            element(thumbnail ? "img" : "i", { src: thumbnail, alt: thumbnail && "" }),
            () => {
                selection.select();
                text().then(
                    (read) => draft.setText(read),
                    (why) => notices.fail(why),
                );
            },
        ),
    );
    const blank = card(NEW_SCENE.name, element("i", {}, icon("plus")), () => {
        draft.setText(`${pretty(NEW_SCENE)}\n`);
        selection.select(["objects", 0]);
    });
    blank.classList.add("blank");
    function show() {
        const drafts = shelvedDrafts().map(({ history, time }) => {
            const when =
                time &&
                new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
            const title = `Draft: ${history.versions[history.at].scene.name ?? "no name"}`;
            return card(title, element("i", {}, `Left by another tab\n${when ?? ""}`), () =>
                draft.append(history),
            );
        });
        byId("gallery").replaceChildren(blank, ...drafts, ...cards);
    }
    show();
    return show;
}
