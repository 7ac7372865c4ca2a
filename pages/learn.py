"""A ten-minute tour for a projector."""

from linkcore.ui.learn.tour import prepare_later_steps, set_stage, show_tour
from linkcore.ui.shared.page import heading

heading("Learn", "Why does this work? A tour with its own synthetic people, not your files.")
set_stage()
show_tour()
prepare_later_steps()
