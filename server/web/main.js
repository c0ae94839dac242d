// Starts the studio. Its parts meet only through the draft and the few services in `Studio`.
import { startDock } from "./dock/dock.js";
import { loadExamples, showGallery } from "./dock/gallery.js";
import { startPlots } from "./dock/plots.js";
import { showTimings } from "./dock/timings.js";
import { startOpening } from "./drop/open.js";
import { Editor } from "./editor.js";
import { startHistoryButtons } from "./history-buttons.js";
import { byId } from "./lib/dom.js";
import { startThemes } from "./lib/theme.js";
import { Notices } from "./notices.js";
import { Inspector } from "./panel/inspector.js";
import { SceneSchema } from "./panel/schema.js";
import { Assets } from "./service/assets.js";
import { Connection } from "./service/connection.js";
import { Lane } from "./service/lane.js";
import { Renders } from "./service/renders.js";
import { Resolver } from "./service/resolver.js";
import { startDownloads } from "./share/download.js";
import { startSharing } from "./share/share.js";
import { savedHistory, startAutosave } from "./state/autosave.js";
import { Draft, newHistory } from "./state/draft.js";
import { takeLinkedScene } from "./state/link.js";
import { Selection } from "./state/selection.js";
import { CameraInForce } from "./viewport/camera.js";
import { watchGestures } from "./viewport/gestures.js";
import { Ground } from "./viewport/ground.js";
import { Navigation } from "./viewport/navigation.js";
import { Player } from "./viewport/player.js";
import { Preview } from "./viewport/preview.js";
import { Probe } from "./viewport/probe.js";
import { Selecting } from "./viewport/selecting.js";

/**
 * @typedef {object} Studio
 * @property {Draft} draft
 * @property {Selection} selection
 * @property {SceneSchema} schema
 * @property {Connection} connection
 * @property {Lane} lane
 * @property {Renders} renders
 * @property {Resolver} resolver
 * @property {Assets} assets
 * @property {CameraInForce} camera
 * @property {Ground} ground
 * @property {Notices} notices
 */

/** @param {Studio} studio */
function startViewport(studio) {
    const preview = new Preview(studio);
    preview.onShown.push(showTimings, ({ headers }) => studio.notices.showWarnings(headers));
    studio.draft.watchFrames(() => {
        byId("camera-help").classList.toggle("unseen", Boolean(studio.draft.scene.photo));
    });
    new Player(studio, preview);
    const probe = new Probe(studio);
    const selecting = new Selecting(studio, preview);
    const navigation = new Navigation(studio);
    watchGestures(byId("surface"), {
        move: (change) => navigation.move(change),
        rest() {
            navigation.rest();
            selecting.rest();
        },
        grab: (x, y) => selecting.grab(x, y),
        // A scene that cannot be drawn has nothing to select, and the preview says why.
        tap: (x, y) =>
            probe.shown || studio.draft.scene.photo
                ? probe.moveTo(x, y)
                : selecting.tap(x, y).catch(() => undefined),
    });
    return preview;
}

/** @param {Draft} draft */
function showName({ scene }) {
    const name = typeof scene.name === "string" ? scene.name : "";
    if (byId("scene-name").textContent !== name) {
        byId("scene-name").textContent = name;
        document.title = `${name && `${name} · `}Brume`;
    }
}

/** @param {Notices} notices */
async function start(notices) {
    const connection = new Connection();
    const assets = new Assets(connection);
    notices.withNames = (text) => assets.withNames(text);
    const [root, examples] = await Promise.all([
        connection.json("v1/schema"),
        loadExamples(connection, assets),
    ]);
    const schema = new SceneSchema(root);
    const draft = new Draft(savedHistory() ?? newHistory((await examples[0]?.text()) ?? "{}"));

    // A linked scene is one more step in the history, so undo brings back the user's own.
    const followLink = () =>
        takeLinkedScene().then(
            (text) => text === undefined || draft.setText(text),
            (error) => notices.fail(error),
        );
    addEventListener("hashchange", followLink);
    await followLink();

    const lane = new Lane(() => draft.live);
    const renders = new Renders(connection, schema.fields("output"));
    const parts = { draft, schema, connection, lane, renders, assets, notices };
    const studio = {
        ...parts,
        selection: new Selection(draft),
        resolver: new Resolver(connection, draft),
        camera: new CameraInForce(parts),
        ground: new Ground(renders),
    };
    new Editor(studio); // first, as it takes its room from the viewport
    startDock();
    const preview = startViewport(studio);
    new Inspector(studio);
    const refreshGallery = showGallery(studio, examples);
    startPlots(studio);
    startOpening(studio);
    startSharing(studio);
    startDownloads(studio, preview);
    startHistoryButtons(draft);
    startAutosave(draft, refreshGallery);
    draft.onEdit = () => notices.clearNews();
    draft.watchFrames(() => showName(draft));
}

startThemes();
const notices = new Notices();
start(notices).catch((error) => notices.fail(error));
