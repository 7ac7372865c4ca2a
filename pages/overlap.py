"""Where and when do the two files meet, and does Lemma 2 promise a gap?"""

import streamlit as st

from linkcore.linkage.attacks import run_attack
from linkcore.linkage.paper.model_fit import check_fit
from linkcore.linkage.paper.overlap import measure_overlap
from linkcore.linkage.settings import LinkSettings
from linkcore.ui.overlap import panels
from linkcore.ui.shared.controls import resolution_controls
from linkcore.ui.shared.page import friendly_errors, start_page, working, wrap_narrow_columns
from linkcore.ui.shared.second_file import on_one_clock, two_files
from linkcore.ui.shared.state import remember

study = two_files(start_page("Overlap", "Where and when do the two files meet?"))
a, b = study.a, study.b
if b is None:
    st.stop()
wrap_narrow_columns()
resolution = resolution_controls()

with friendly_errors():
    b = on_one_clock(a, b)
    with working("Finding the shared bins"):
        overlap = remember(measure_overlap, a, b, resolution)
    panels.lead(overlap, a, b)
    panels.where_and_when(overlap)

    st.subheader("How the size of a bin changes the overlap", anchor=False)
    panels.bin_sizes(a, b, resolution, overlap)

    st.subheader("Should true pairs stand out? The gap that theory promises", anchor=False)
    with working("Fitting the Poisson model"):
        linkage = remember(run_attack, "poisson", a, b, LinkSettings(resolution))
        fit = remember(check_fit, linkage, study.truth)
    panels.promised_gap(fit)

    st.subheader("How the gap grows as the files record more", anchor=False)
    panels.explore_gap(fit)
    panels.formulas()
