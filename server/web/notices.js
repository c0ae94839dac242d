// What the page has to tell: a problem with the scene, the server's warnings, and passing news.
import { byId, element, iconButton, prose, setText } from "./lib/dom.js";
import { Problem } from "./service/problem.js";

const NEWS_MS = 6000;

/** @type {[RegExp, string][]} advice for programs, and what to do here instead */
const ADVICE = [
    [
        /there is no asset (.*?): .*/,
        "this server does not have the file $1; upload it again, or open the scene together with its files",
    ],
    [
        /there is no file (".*?"): the service opens .*/,
        "there is no file $1; open the scene together with its files, or upload this one",
    ],
];

export class Notices {
    /** @type {((problem: Problem | undefined) => void)[]} */
    onProblem = [];
    /** @type {Problem | undefined} */
    problem;
    /** @type {(text: string) => string} puts files' names in place of their asset ids */
    withNames = (text) => text;

    constructor() {
        // On a small screen a long notice is cut short, until it is tapped.
        byId("notices").addEventListener("click", ({ target }) => {
            if (target instanceof Element && !target.closest("button")) {
                target.closest(".notice")?.classList.toggle("whole");
            }
        });
    }

    /**
     * A message from the server, as it applies to someone who uses the page.
     * @param {string} message
     */
    explain(message) {
        return this.withNames(ADVICE.reduce((text, advice) => text.replace(...advice), message));
    }

    /** @param {Problem | undefined} problem of the scene as it stands */
    showProblem(problem) {
        if (problem || this.problem) {
            this.problem =
                problem && new Problem({ ...problem, detail: this.explain(problem.message) });
            byId("problem").hidden = !problem;
            byId("problem-control").hidden = !problem?.pointer;
            byId("problem-detail").replaceChildren(...prose(this.problem?.message ?? ""));
            this.onProblem.forEach((listener) => listener(this.problem));
        }
    }

    /** @param {Headers} headers of the picture in view */
    showWarnings(headers) {
        const warnings = (headers.get("Brume-Warning") ?? "")
            .split(",")
            .map((warning) => decodeURIComponent(warning.trim()))
            .join("\n");
        setText(byId("warnings"), this.explain(warnings));
    }

    /** @param {string} news */
    say(news) {
        const notice = element("p", { class: "notice" }, element("span", {}, news));
        byId("news").replaceChildren(notice);
        setTimeout(() => notice.remove(), NEWS_MS + 30 * news.length);
    }

    /**
     * Tells of something that failed, until the user dismisses it or goes on to something else.
     * @param {unknown} error
     */
    fail(error) {
        const text = this.explain(error instanceof Error ? error.message : String(error));
        const notice = element(
            "p",
            { class: "notice bad", role: "alert" },
            element("span", {}, text),
        );
        notice.append(iconButton("close", "Dismiss", () => notice.remove()));
        byId("news").replaceChildren(notice);
    }

    clearNews() {
        byId("news").replaceChildren();
    }
}
