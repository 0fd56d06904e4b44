"""Someone at the console, in a browser that notes all that should never happen there."""

import os
from pathlib import Path

from playwright.sync_api import expect

from rig.paths import ROOT

AXE = ROOT / "console/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, browser, server, *other_origins):
        self.server = server
        self.context = browser.new_context(viewport={"width": 1280, "height": 860})
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.faults = []
        origins = (server.url, "blob:", *other_origins)

        def note_message(message):
            if message.type == "error" and "Failed to load resource" not in message.text:
                self.faults.append(message.text)

        def note_request(request):
            if not request.url.startswith(origins) and self.page.url.startswith(server.url):
                self.faults.append(f"Asked for {request.url}")

        self.page.on("console", note_message)
        self.page.on("request", note_request)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: self.faults.append(f"Ran {dialog.message}"))

    def sign_in(self, *flags):
        self.page.goto(self.server.run("console", *flags, check=True).stdout.strip())
        expect(self.button("Sign out")).to_be_visible()
        return self

    def open(self, path):
        self.page.goto(f"{self.server.url}/console/p/{path}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, *names):
        for name in names:
            self.page.get_by_role("link", name=name, exact=True).first.click()

    def confirm(self, button, verb, **fields):
        """Opens a dialog, fills its fields by their labels, and sends it."""
        self.button(button).click()
        dialog = self.page.get_by_role("dialog")
        for label, value in fields.items():
            if label == "Role":
                dialog.get_by_role("combobox").select_option(label=value)
            else:
                dialog.get_by_label(label).fill(value)
        dialog.get_by_role("button", name=verb, exact=True).click()
        expect(dialog).to_be_hidden()

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text)

    def grid(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    @property
    def editor(self):
        return self.page.get_by_role("textbox", name="SQL")

    def run_sql(self, text):
        self.editor.press("Control+a")
        self.editor.press("Backspace")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Control+Enter")

    def inspect(self, name):
        """Checks accessibility in both themes, and saves pictures if SCREENSHOTS names a folder."""
        expect(self.page.get_by_text("Loading…")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        for scheme, only in [("dark", {"runOnly": ["color-contrast"]}), ("light", {})]:
            self.page.emulate_media(color_scheme=scheme)
            options = {"resultTypes": ["violations"], "preload": False} | only
            found = self.page.evaluate("async o => (await axe.run(o)).violations", options)
            self.faults += [f"{name}, {scheme}: {v['id']}: {v['nodes'][0]['html']}" for v in found]
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder) / f"{name}-{scheme}.png")
