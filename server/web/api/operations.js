// A route's parameters, body and replies.
import { element, prose } from "../lib/dom.js";
import { resolve } from "../lib/references.js";
import { examplesOf } from "./examples.js";
import { fieldEntry, fieldList, typeOf } from "./schemas.js";

const METHODS = ["get", "post", "put", "patch", "delete"];

/** @typedef {{method: string, path: string, anchor: string, operation: Schema}} Route */

/**
 * @param {Schema} api
 * @returns {Route[]}
 */
export function routesOf(api) {
    return Object.entries(api.paths).flatMap(([path, item]) =>
        Object.keys(item)
            .filter((method) => METHODS.includes(method))
            .map((method) => ({
                method,
                path,
                anchor: `${method}${path.replace(/\W+/g, "-")}`,
                operation: {
                    security: api.security,
                    ...item[method],
                    parameters: [...(item.parameters ?? []), ...(item[method].parameters ?? [])],
                },
            })),
    );
}

/** @param {Route} route */
export function routeName({ method, path }) {
    return [element("b", { class: `method ${method}` }, method), element("code", {}, path)];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} entries
 */
function block(title, entries) {
    return entries.length === 0
        ? []
        : [element("h4", {}, title), element("dl", { class: "fields" }, ...entries)];
}

/** @param {[string, Schema]} content a media type and what it holds */
function bodyEntry([type, { schema = {} }]) {
    return element(
        "div",
        {},
        element("dt", {}, element("code", {}, type)),
        element("dd", {}, fieldList(schema) || element("p", { class: "type" }, ...typeOf(schema))),
    );
}

/**
 * @param {Schema} api
 * @param {[string, Schema]} response a status and what comes with it
 */
function replyEntry(api, [status, given]) {
    const { description = "", content = {}, headers = {} } = resolve(api, given);
    const types = Object.keys(content).filter((type) => !type.includes("problem"));
    const objects = Object.values(content).flatMap(({ schema }) =>
        schema?.$ref ? [" ", ...typeOf(schema)] : [],
    );
    const named = Object.entries(headers).map(([name, header]) =>
        element(
            "p",
            { class: "facts" },
            ...prose(`\`${name}\` ${resolve(api, header).description ?? ""}`),
        ),
    );
    return element(
        "div",
        {},
        element("dt", {}, element("b", { class: `status-${status[0]}` }, status)),
        element(
            "dd",
            {},
            element("p", {}, ...prose(description), ...objects),
            element(
                "p",
                { class: "type bodies" },
                ...types.map((type) => element("code", {}, type)),
            ),
            ...named,
            ...Object.values(content).map(({ schema }) => fieldList(schema ?? {})),
        ),
    );
}

/**
 * @param {Schema} api
 * @param {Route} route
 */
export function routeSection(api, route) {
    const { summary, description, parameters, requestBody, responses, security } = route.operation;
    const body = resolve(api, requestBody ?? {});
    const given = parameters.map((/** @type {Schema} */ one) => {
        const { name, in: place, required, schema, description: help } = resolve(api, one);
        return fieldEntry(
            name,
            { ...schema, description: help },
            required ? `${place}, required` : place,
        );
    });
    return element(
        "section",
        { id: route.anchor },
        element(
            "h3",
            {},
            ...routeName(route),
            element("span", {}, security?.length ? "" : "no token"),
        ),
        ...[summary, description, body.description].map((text = "") =>
            element("p", {}, ...prose(text)),
        ),
        ...examplesOf(api, route).map(({ summary: title, command }) =>
            element(
                "figure",
                {},
                element("figcaption", {}, title),
                element("pre", { tabindex: 0 }, command),
            ),
        ),
        ...block("Parameters", given),
        ...block("Body", Object.entries(body.content ?? {}).map(bodyEntry)),
        ...block(
            "Replies",
            Object.entries(responses ?? {}).map((reply) => replyEntry(api, reply)),
        ),
    );
}
