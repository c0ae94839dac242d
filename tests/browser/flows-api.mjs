// The OpenAPI document, and the page that is drawn from it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { Validator } from "@seriousme/openapi-schema-validator";

const documentOf = async (server) => (await fetch(`${server.url}/openapi.json`)).json();

export default function apiFlows(flow) {
    flow("openapi.json is valid OpenAPI 3.1", async ({ server }) => {
        const validator = new Validator();
        assert.deepEqual(await validator.validate(await documentOf(server)), { valid: true });
        assert.equal(validator.version, "3.1");
        assert.ok(validator.resolveRefs().paths["/v1/render"].post.requestBody);
    });

    flow(
        "the API page has every route and object, and its links lead somewhere",
        async ({ page, server }) => {
            const api = await documentOf(server);
            await page.goto("/api.html");
            await page.locator("#reference section").first().waitFor();
            const headings = await page.locator("h3 > code").allTextContents();
            const routes = Object.entries(api.paths).flatMap(([path, item]) =>
                ["get", "post", "delete"].filter((method) => method in item).map(() => path),
            );
            assert.deepEqual(headings, [...routes, ...Object.keys(api.components.schemas)]);
            const dead = await page
                .locator('a[href^="#"]')
                .evaluateAll((links) =>
                    links
                        .map(({ hash }) => hash)
                        .filter((hash) => !document.getElementById(hash.slice(1))),
                );
            assert.deepEqual(dead, []);
            assert.doesNotMatch(await page.locator("main").innerText(), /undefined|\[object/);

            const command = (await page.locator("#first-request").textContent()).replace(
                "fog.png",
                "-",
            );
            const env = { PATH: process.env.PATH };
            const { stdout } = await promisify(execFile)("sh", ["-c", command], {
                env,
                encoding: "latin1",
            });
            assert.equal(stdout.slice(1, 4), "PNG");
        },
    );
}
