"""Drives examples/web, as `make dist` has assembled it, in Chromium."""

import contextlib
import functools
import http.server
import shutil
import threading

from dist.targets import OUTPUT
from playwright.sync_api import sync_playwright


class Files(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.server.isolates:
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_):
        pass


def give(page, **files):
    """Chooses files, and waits for what the page makes of them."""
    for name, path in files.items():
        if path:
            page.set_input_files(f"#{name}", path)
    page.wait_for_selector("main:not([aria-busy])")


@contextlib.contextmanager
def classify(model, labels, picture, isolates=False, camera=None):
    """Yields the page. It must have raised no error, and asked for nothing but its own files."""
    handler = functools.partial(Files, directory=OUTPUT / "web")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as driver:
        server.isolates = isolates
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address, errors, requests = f"http://127.0.0.1:{server.server_port}/", [], []
        fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        flags = [*fake, f"--use-file-for-fake-video-capture={camera}"] if camera else []
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        try:
            page = browser.new_page(viewport={"width": 900, "height": 760})
            page.on("pageerror", lambda error: errors.append(error))
            page.on("request", lambda request: requests.append((request.method, request.url)))
            page.goto(address)
            give(page, model=model, labels=labels, picture=picture)
            yield page
        finally:
            browser.close()
            server.shutdown()
    assert not errors
    assert all(method == "GET" and url.startswith(address) for method, url in requests)
