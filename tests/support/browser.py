"""Drives headless Chromium through ChromeDriver, with a real pointer and real keys."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Without these, each page that is opened costs a new frame or process.
LEAN = ["--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess"]
# These are WebDriver's codes.
BACKSPACE, ENTER, END, HOME, UP, DOWN = "\ue003", "\ue007", "\ue010", "\ue011", "\ue013", "\ue015"


class Browser:
    def __init__(self, port: int, profile: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.session = "/session"
        # Chromium does not start as root with its sandbox.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        options = {
            "binary": shutil.which("chromium") or sys.exit("chromium is not on the PATH"),
            "args": [*QUIET, *LEAN, *as_root, f"--user-data-dir={profile}"],
        }
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self.session += "/" + self.post("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def post(self, path: str, **body: Any) -> Any:
        self.connection.request("POST", self.session + path, json.dumps(body))
        response = self.connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, (path, body, value["message"])
        return value

    def close(self) -> None:
        self.connection.request("DELETE", self.session)
        self.connection.getresponse().read()
        self.connection.close()

    def devtools(self, command: str, **params: Any) -> Any:
        return self.post("/goog/cdp/execute", cmd=command, params=params)

    def open(self, page: Path, width: int = 1200, height: int = 1200) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)
        self.post("/url", url=page.as_uri())

    def errors(self) -> list[str]:
        """What the page's script has thrown since the last call."""
        return [entry["message"] for entry in self.post("/se/log", type="browser")]

    def run(self, script: str, *arguments: Any) -> Any:
        return self.post("/execute/sync", script=script, args=arguments)

    def settle(self) -> None:
        """Waits for the events that follow a change of layout."""
        wait = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))"
        self.post("/execute/async", script=wait, args=[])

    def shown(self, selector: str) -> list[dict[str, Any]]:
        """The text and the box of each such element that is laid out."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.getClientRects().length)
            .map((one) => ({ text: one.textContent, ...one.getBoundingClientRect().toJSON() }))"""
        return list(self.run(script, selector))

    def texts(self, selector: str) -> list[str]:
        return [each["text"] for each in self.shown(selector)]

    def text(self, selector: str) -> str:
        return self.texts(selector)[0]

    def point(self, selector: str) -> dict[str, float]:
        self.run(
            "document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", selector
        )
        box = self.shown(selector)[0]
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", **at)
        return at

    def click(self, selector: str) -> None:
        at = self.point(selector)
        for event in "mousePressed", "mouseReleased":
            self.devtools("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **at)

    def element(self, by: str, selector: str) -> str:
        (name,) = self.post("/element", using=by, value=selector).values()
        return f"/element/{name}"

    def type(self, selector: str, keys: str) -> None:
        self.post(self.element("css selector", selector) + "/value", text=keys)

    def select(self, name: str, place: int) -> None:
        self.post(self.element("css selector", f"#{name} :nth-child({place + 1})") + "/click")


@contextmanager
def start_browser() -> Iterator[Browser]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver,
    ):
        try:
            lines = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or ())
            with closing(Browser(int(next(filter(None, lines))[1]), profile)) as browser:
                yield browser
        finally:
            driver.terminate()
