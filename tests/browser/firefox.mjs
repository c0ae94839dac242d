// The system's own Firefox, headless, driven over WebDriver BiDi.
import { firefox } from "playwright-core";

/** Starts the program that FIREFOX names, or else Debian's. The caller closes it. */
export function launchFirefox() {
    return firefox.launch({
        channel: "moz-firefox",
        executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
        // With no proxy and no names resolved, it reaches only the server under test.
        firefoxUserPrefs: { "network.proxy.type": 0, "network.dns.disabled": true },
    });
}
