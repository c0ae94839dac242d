// What the page has to tell: a problem with the scene, the server's warnings, and passing news.
import { byId, element, iconButton, prose, setText } from "./lib/dom.js";

/** @import { Problem } from "./service/problem.js" */

const NEWS_MS = 5000;

export class Notices {
    /** @type {((problem: Problem | undefined) => void)[]} */
    onProblem = [];
    /** @type {Problem | undefined} */
    problem;

    /** @param {Problem | undefined} problem of the scene as it stands */
    showProblem(problem) {
        if (problem || this.problem) {
            this.problem = problem;
            byId("problem").hidden = !problem;
            byId("problem-detail").replaceChildren(...prose(problem?.message ?? ""));
            this.onProblem.forEach((listener) => listener(problem));
        }
    }

    /** @param {Headers} headers of the picture in view */
    showWarnings(headers) {
        const warnings = (headers.get("Brume-Warning") ?? "")
            .split(",")
            .map((warning) => decodeURIComponent(warning.trim()))
            .join("\n");
        setText(byId("warnings"), warnings);
    }

    /** @param {string} news */
    say(news) {
        const notice = element("p", { class: "notice" }, news);
        byId("news").replaceChildren(notice);
        setTimeout(() => notice.remove(), NEWS_MS);
    }

    /**
     * Tells of something that failed, until the user dismisses it.
     * @param {unknown} error
     */
    fail(error) {
        const text = error instanceof Error ? error.message : String(error);
        const notice = element(
            "p",
            { class: "notice bad", role: "alert" },
            element("span", {}, text),
        );
        notice.append(iconButton("close", "Dismiss", () => notice.remove()));
        byId("news").replaceChildren(notice);
    }
}
