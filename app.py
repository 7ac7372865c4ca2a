"""The dashboard. Start it with `linkcore` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from linkcore.ui.navigation import ROUTES, show_current_page
from linkcore.ui.server.failures import report_failure
from linkcore.ui.server.guards import Guard
from linkcore.ui.server.lifespan import lifespan
from linkcore.ui.server.tab_script import TabScript

app = st.App(
    show_current_page,
    routes=ROUTES,
    middleware=[Middleware(Guard), Middleware(TabScript)],
    lifespan=lifespan,
    on_script_error=report_failure,
)
