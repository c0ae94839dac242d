// The OpenAPI document, and the page that is drawn from it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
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
            const routes = Object.entries(api.paths).flatMap(([route, item]) =>
                ["get", "post", "delete"].filter((method) => method in item).map(() => route),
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
        },
    );

    flow(
        "every route has an example that works, and the limits are this server's",
        async ({ page }) => {
            await page.goto("/api.html");
            await page.locator("#limits").waitFor();
            assert.match(await page.locator("tr", { hasText: "--max-body" }).innerText(), /3 MiB/);
            assert.match(
                await page.locator("tr", { hasText: "--max-variants" }).innerText(),
                /77 pictures/,
            );

            const cwd = await mkdtemp(path.join(tmpdir(), "brume-test-"));
            const env = { PATH: process.env.PATH, BRUME_TOKEN: "word" };
            try {
                for (const route of await page.locator("section:has(.method)").all()) {
                    const commands = await route.locator("figure pre").allTextContents();
                    assert.ok(commands.length > 0, await route.getAttribute("id"));
                    for (const command of commands) {
                        await promisify(execFile)("sh", ["-c", command], { cwd, env });
                    }
                }
                const saved = (name) => readFile(path.join(cwd, name), "latin1");
                assert.equal((await saved("fog.png")).slice(1, 4), "PNG");
                assert.match(await saved("pictures.zip"), /manifest\.json/);
                assert.match(await saved("asset.bin"), /^v 0 0 0/);
            } finally {
                await rm(cwd, { recursive: true });
            }
        },
        { flags: ["--max-body", "3M", "--max-variants", "77", "--token", "word"] },
    );
}
