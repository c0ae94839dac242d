// The light and dark themes: the system's, until the user picks one.
import { preference, setPreference } from "../state/preferences.js";
import { byId } from "./dom.js";

export function startThemes() {
    const root = document.documentElement.dataset;
    const system = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
        root.theme = preference("theme", system.matches ? "dark" : "light");
    };
    system.addEventListener("change", apply);
    byId("theme").addEventListener("click", () => {
        root.theme = root.theme === "dark" ? "light" : "dark";
        setPreference("theme", root.theme);
    });
    apply();
}
