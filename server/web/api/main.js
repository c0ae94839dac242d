// Draws the API page from the server's OpenAPI document.
import { byId, element, prose } from "../lib/dom.js";
import { startThemes } from "../lib/theme.js";
import { routeName, routeSection, routesOf } from "./operations.js";
import { schemaAnchor, schemaSection } from "./schemas.js";

const TOKEN_NOTE =
    "This server has a token. Send it as `Authorization: Bearer TOKEN`, except where a route is " +
    "marked “no token”. The examples read it from `BRUME_TOKEN`.";
const EXAMPLES_NOTE =
    "The examples run against this server. Those that name an asset use the one that the example " +
    "of `POST /v1/assets` stores.";

/** @type {(value: number, unit: string) => string} */
function amount(value, unit) {
    const power = unit === "bytes" ? [3, 2, 1].find((one) => value % 1024 ** one === 0) : undefined;
    return power
        ? `${value / 1024 ** power} ${"KMG"[power - 1]}iB`
        : `${value.toLocaleString("en")} ${unit}`;
}

/** @param {Record<string, {value: number, unit: string, description: string}>} limits by flag */
function limitsTable(limits) {
    /** @type {(tag: "th" | "td", cells: (string | Node)[]) => HTMLElement} */
    const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    return element(
        "table",
        {},
        row("th", ["What", "At most", "Flag"]),
        ...Object.entries(limits).map(([flag, { value, unit, description }]) =>
            row("td", [description, amount(value, unit), element("code", {}, `--${flag}`)]),
        ),
    );
}

/** @param {Schema} api */
function draw(api) {
    const routes = routesOf(api);
    const schemas = Object.entries(api.components?.schemas ?? {});
    const notes = [
        api.info.description,
        EXAMPLES_NOTE,
        ...(api.info["x-has-token"] ? [TOKEN_NOTE] : []),
    ];
    byId("version").textContent = api.info.version;
    byId("contents").replaceChildren(
        element("b", {}, "Routes"),
        ...routes.map((route) => element("a", { href: `#${route.anchor}` }, ...routeName(route))),
        element("a", { href: "#limits" }, "This server's limits"),
        element("b", {}, "Objects"),
        ...schemas.map(([name]) =>
            element("a", { href: `#${schemaAnchor(name)}` }, element("code", {}, name)),
        ),
    );
    byId("reference").replaceChildren(
        element("h2", {}, api.info.summary ?? api.info.title),
        ...notes.map((text) => element("p", {}, ...prose(text))),
        element("h2", {}, "Routes"),
        ...routes.map((route) => routeSection(api, route)),
        element("h2", { id: "limits" }, "This server's limits"),
        limitsTable(api.info["x-limits"]),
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
