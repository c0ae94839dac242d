// Draws the API page from the server's OpenAPI document.
import { byId, element, prose } from "../lib/dom.js";
import { startThemes } from "../lib/theme.js";
import { curl } from "../share/snippets.js";
import { routeName, routeSection, routesOf } from "./operations.js";
import { schemaAnchor, schemaSection } from "./schemas.js";

const TOKEN_NOTE =
    "If the server has a token, send it as `Authorization: Bearer TOKEN`, except where a route " +
    "is marked “no token”.";

const FIRST_SCENE = {
    objects: [
        { shape: "plane", scale: 200 },
        { shape: "cone", scale: [2, 8, 2], scatter: {} },
    ],
    camera: { position: [0, 2, 30], target: [0, 2, 0] },
    fog: { mode: "exp", visibility: 80, color: "#dfe4ea" },
};

/** @param {Schema} api */
function draw(api) {
    const routes = routesOf(api);
    const schemas = Object.entries(api.components?.schemas ?? {});
    const example = curl(FIRST_SCENE, {
        url: new URL("v1/render", location.href).href,
        hasToken: false,
    });
    byId("version").textContent = api.info.version;
    byId("contents").replaceChildren(
        element("b", {}, "Routes"),
        ...routes.map((route) => element("a", { href: `#${route.anchor}` }, ...routeName(route))),
        element("b", {}, "Objects"),
        ...schemas.map(([name]) =>
            element("a", { href: `#${schemaAnchor(name)}` }, element("code", {}, name)),
        ),
    );
    byId("reference").replaceChildren(
        element("h2", {}, api.info.summary ?? api.info.title),
        ...[api.info.description ?? "", TOKEN_NOTE].map((text) => element("p", {}, ...prose(text))),
        element("pre", { id: "first-request", tabindex: 0 }, example),
        element("h2", {}, "Routes"),
        ...routes.map((route) => routeSection(api, route)),
        element("h2", {}, "Objects"),
        ...schemas.map(([name, schema]) => schemaSection(name, schema)),
    );
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

startThemes();
fetch("openapi.json")
    .then((reply) => reply.json())
    .then(draw)
    .catch((error) => {
        byId("reference").textContent = `The API's description could not be read: ${error.message}`;
    });
