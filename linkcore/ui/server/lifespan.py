"""What the server does when it starts and stops."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser

from linkcore.ui.server.failures import without_error_message
from linkcore.ui.server.internals import ERROR_LOGGER, check_version
from linkcore.ui.server.tabs import sweep_closed_tabs
from linkcore.ui.server.warm_up import start_warming_up


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    check_version()
    # Starlette moves an upload to a temporary file once it passes this size; 0 means never.
    MultiPartParser.spool_max_size = 0
    # Streamlit logs an uncaught error with its message, which may quote the data.
    logging.getLogger(ERROR_LOGGER).addFilter(without_error_message)
    start_warming_up()
    sweeper = asyncio.create_task(sweep_closed_tabs())
    yield
    sweeper.cancel()
