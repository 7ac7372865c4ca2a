"""A class opens each page of a fresh `linkcore --demo` at the same moment, on 127.0.0.1.

python -m benchmarks.dashboard.classroom [VISITORS]

The visitors speak Streamlit's protocol without a browser, so a wait is the server's share of it:
from the request to the last byte of the finished page. Memory is read from /proc, on Linux.
"""

import asyncio
import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.harness import serve

PAGES = ("", "data", "overlap", "linkage", "graphs", "learn", "report", "what_if")
MAIN_AREA = 0


class Student:
    def __init__(self, socket, number):
        self.socket, self.number, self.sliders = socket, number, []

    async def open(self, page, slider=None):
        """The seconds until the page is complete. `slider` is a widget's id and its new stop."""
        request = BackMsg()
        request.rerun_script.page_name = page
        if slider:
            moved = request.rerun_script.widget_states.widgets.add(id=slider[0])
            moved.string_array_value.data.append(slider[1])
        start, self.sliders = time.perf_counter(), []
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            if element.HasField("exception") or 'role="alert"' in element.html.body:
                raise RuntimeError(f"The page /{page} failed: {element}")
            if element.slider.options and message.metadata.delta_path[0] == MAIN_AREA:
                self.sliders.append(element.slider)
            if message.HasField("script_finished"):
                return time.perf_counter() - start

    async def try_a_protection(self):
        """Each student picks another slider or stop, so that no work can be shared."""
        turn, which = divmod(self.number, len(self.sliders))
        slider = self.sliders[which]
        return await self.open(
            "what_if", (slider.id, slider.options[1:][turn % len(slider.options[1:])])
        )


def peak_gb(server):
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e9


async def teach(server, visitors, pages):
    async def everyone(title, waits):
        seconds = await asyncio.gather(*waits)
        median, slowest = statistics.median(seconds), max(seconds)
        print(f"{title:<26}{median:>11.1f}{slowest:>13.1f}{peak_gb(server):>18.2f}", flush=True)

    stream = server.url.replace("http", "ws") + "/_stcore/stream"
    options = {
        "subprotocols": ["streamlit"],
        "max_size": None,
        "proxy": None,
        "ping_interval": None,
    }
    async with AsyncExitStack() as sockets:
        students = [
            Student(await sockets.enter_async_context(connect(stream, **options)), number)
            for number in range(visitors)
        ]
        print(
            f"{'Everyone opens':<26}{'Median (s)':>11}{'Slowest (s)':>13}{'Peak memory (GB)':>18}"
        )
        for page in pages:
            await everyone(f"/{page}", [student.open(page) for student in students])
        await everyone("a protection of their own", [s.try_a_protection() for s in students])


def main(server, visitors: int = 30, pages=PAGES) -> None:
    with ThreadPoolExecutor(1) as thread:  # the caller may have an event loop of its own
        thread.submit(asyncio.run, teach(server, visitors, pages)).result()


if __name__ == "__main__":
    with serve("--demo") as running:
        main(running, *map(int, sys.argv[1:]))
