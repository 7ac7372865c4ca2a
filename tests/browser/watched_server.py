"""The dashboard as `linkcore` starts it, with a few extra addresses that tests use to look inside.

Streamlit's look-ups of this computer's addresses are counted and never made.
"""

import gc
import os
import sys

from starlette.responses import JSONResponse
from starlette.routing import Route
from streamlit import config, net_util
from streamlit.runtime.memory_media_file_storage import MemoryFile
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from linkcore.cli import main
from linkcore.cli.serve import DEMO_VARIABLE
from linkcore.ui.navigation import ROUTES

FILE_KINDS = ("Records", "Upload", "UploadedFile", UploadedFileRec.__name__)
look_ups = []


async def held(request):
    """The kinds of object in memory that hold a file whose name, or a download whose text, has
    this word. It collects no garbage: that is the dashboard's job."""
    word, found = request.path_params["word"], set()
    for item in gc.get_objects():
        kind = type(item).__name__
        if kind in FILE_KINDS and word in getattr(item, "name", ""):
            found.add(kind)
        elif type(item) is MemoryFile and word.encode() in item.content:
            found.add("download")
    return JSONResponse(sorted(found))


async def keep_closed_tabs(request):
    config.set_option("server.disconnectedSessionTTL", request.path_params["seconds"])
    return JSONResponse(None)


async def demo(request):
    os.environ[DEMO_VARIABLE] = request.path_params["value"]
    return JSONResponse(None)


if __name__ == "__main__":
    net_util.get_internal_ip = net_util.get_external_ip = lambda: look_ups.append("address")
    ROUTES += [
        Route("/watch/held/{word}", held),
        Route("/watch/look-ups", lambda _: JSONResponse(look_ups)),
        Route("/watch/keep-closed-tabs/{seconds:int}", keep_closed_tabs),
        Route("/watch/demo/{value}", demo),
    ]
    sys.exit(main())
