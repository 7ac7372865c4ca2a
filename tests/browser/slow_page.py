"""A page whose work lasts until it is cancelled, however fast the computer."""

import time

import streamlit as st

from linkcore.core.parallel import map_blocks
from linkcore.ui.shared.page import start_page, working


def step(_):
    print("step", flush=True)
    time.sleep(0.1)


def work(label):
    if st.checkbox(label):
        with working(label):
            map_blocks(step, range(100_000), "Waiting")


start_page("Slow", "Can this be cancelled?")
work("Work on the page")
st.fragment(work)("Work in a fragment")
