"""Were my files read correctly? What was dropped, and why?"""

import streamlit as st

from linkcore.figures.data import records_map, records_timeline
from linkcore.records.overview import describe_loading, files_of, overview
from linkcore.records.pairing import pair_notices
from linkcore.ui.data.corrections import reading_account
from linkcore.ui.data.sources import source_panel
from linkcore.ui.shared.page import chart, headline, note, show_text, start_page, working
from linkcore.ui.shared.state import remember

study = start_page("Data", "Were my files read correctly? What was dropped, and why?")
headline(describe_loading(study))
source_panel(study)

with working("Summarising the records"):
    table = remember(overview, study)
    where, when = remember(records_map, study), remember(records_timeline, study)

notices = remember(pair_notices, study.a, study.b) if study.b else ()
for notice in notices + (study.truth.notices if study.truth else ()):
    show_text(notice, "warning")

number = st.column_config.NumberColumn(format="localized")
st.dataframe(
    table,
    hide_index=True,
    column_config={
        **dict.fromkeys(table.select_dtypes("number").columns, number),
        "Locations": st.column_config.NumberColumn(
            format="localized", help="Distinct place ids, or positions about 10 m apart."
        ),
    },
)

# What was assumed about a visitor's own files matters more than the charts, so it comes first.
first, second = st.container(), st.container()
charts, account = (first, second) if study.synthetic else (second, first)

files = files_of(study)
columns = account.columns(len(files), gap="medium")
for (letter, file), column in zip(files.items(), columns, strict=True):
    with column:
        reading_account(letter, file)
        if not study.synthetic:
            note(
                f"To change a column, the time zone or what an id stands for, open “Correct how "
                f"file {letter} is read” at the top of this page."
            )

if where is None:
    right = charts.container()
    with charts:
        show_text("There is no map, as the data has place ids only. A table of towers adds one.")
else:
    left, right = charts.columns(2, gap="medium")
    with left:
        chart(
            where,
            "Larger dots hold more records. Zoom out with the map's buttons to see far-away "
            "records. A shape that you do not recognise suggests a wrong column.",
            key="records-map",
        )
with right:
    chart(
        when,
        "Times are UTC, without stray dates. Gaps, or files that miss each other, suggest "
        "a wrong date order or unit.",
        key="records-timeline",
    )
