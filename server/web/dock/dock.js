// The tabs under the viewport.
import { byId } from "../lib/dom.js";
import { Tabs } from "../lib/tabs.js";
import { preference, setPreference } from "../state/preferences.js";

const PANES = ["Gallery", "Plots", "Timings"];

export function startDock() {
    const tabs = new Tabs(byId("dock-tabs"), show);

    function show() {
        setPreference("dock", tabs.selected);
        for (const name of PANES) {
            byId(name.toLowerCase()).hidden = name !== tabs.selected;
        }
    }

    tabs.show(PANES, preference("dock", ""));
    show();
}
