"""The page of `redpoll serve`, in Chromium."""

import shutil

from harness.bundles import END, bundle, following
from harness.installed import install_python_package
from harness.server import serving
from playwright.sync_api import expect, sync_playwright
from releases import needs

pytestmark = needs("wasm")
SAID = "<img src=x>é"


def test_a_conversation_behind_a_key(tmp_path):
    said, model = SAID.encode(), tmp_path / "tiny.litertlm"
    model.write_bytes(bundle(following(dict(zip([None, *said], [*said, END], strict=True)))))
    site, errors = install_python_package(tmp_path / "site"), []
    with serving(site, model, REDPOLL_API_KEY="secret") as address, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", lambda error: errors.append(error))

        def ask(text):
            expect(page.locator("#send")).to_have_text("Send")
            page.fill("#text", text)
            page.press("#text", "Enter")

        page.goto(address)
        expect(page.locator("#problem")).to_contain_text("API key")
        page.fill("#key", "secret")
        page.press("#key", "Enter")
        expect(page.locator("#model")).to_have_text("tiny")
        ask("<b>Why?</b>")
        expect(page.locator("li")).to_have_text(["<b>Why?</b>", SAID])
        assert page.locator("li *").count() == 0
        ask("long " * 200)
        expect(page.locator("#problem")).to_contain_text("the context holds 512")
        expect(page.locator("#text")).to_have_value(("long " * 200).strip())
        ask("Again")
        expect(page.locator("li")).to_have_text(["<b>Why?</b>", SAID, "Again", SAID])
        page.screenshot(path=tmp_path / "page.png")
        page.click("#clear")
        expect(page.locator("li")).to_have_count(0)
    assert not errors
