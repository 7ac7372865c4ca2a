"""Colours and the blank figure that every chart starts from.

The hues follow Okabe and Ito's colour-blind-safe set, moved to a middle lightness so that each
stands out on the light and on the dark background.
"""

from html import escape

import plotly.graph_objects as go

BLUE, ORANGE, GREEN, PINK = "#2f86d1", "#e08a12", "#12a08c", "#c873a8"
VERMILION, SKY, OLIVE = "#d9480f", "#56b4e9", "#a59a1c"
NEUTRAL = "#8a93a0"

PALETTE = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, OLIVE, NEUTRAL)
COLOUR_A, COLOUR_B, COLOUR_BOTH = BLUE, ORANGE, GREEN
ATTACK_COLOURS = {
    "poisson": BLUE,
    "hist": ORANGE,
    "wyci": GREEN,
    "nflx": PINK,
    "combined": VERMILION,
}


def translucent(colour: str, opacity: float) -> str:
    """A `#rrggbb` colour that lets the background through."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def new_figure(*, x_title: str = "", y_title: str = "", height: int = 380) -> go.Figure:
    """An empty chart with no background, so that it suits either theme and the printed report."""
    axis = {
        "gridcolor": translucent(NEUTRAL, 0.2),
        "linecolor": translucent(NEUTRAL, 0.5),
        "zeroline": False,
        "automargin": True,
    }
    return go.Figure(
        layout={
            "template": {"layout": {"hovermode": "closest"}},
            "height": height,
            "colorway": PALETTE,
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 8, "r": 12, "t": 32, "b": 8},
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": NEUTRAL, "activecolor": GREEN},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "xaxis": {**axis, "showline": True, "title": {"text": x_title, "standoff": 8}},
            "yaxis": {**axis, "title": {"text": y_title, "standoff": 14}},
        }
    )


def plain(text: object) -> str:
    """A user's text, escaped so that Plotly reads neither tags, formulas nor templates in it."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
