"""The attacks' settings in the sidebar, and the runs that follow from them."""

import streamlit as st

from linkcore.linkage.attacks import ATTACKS, DEFAULT_ATTACK, run_attack
from linkcore.linkage.comparison import Contender
from linkcore.linkage.evaluation import evaluate
from linkcore.linkage.paper.tuning import TUNABLE, tune_with_truth
from linkcore.linkage.settings import LinkSettings
from linkcore.records.study import Truth
from linkcore.records.table import Records
from linkcore.ui.shared.controls import resolution_controls
from linkcore.ui.shared.state import remember

_DEFAULTS = LinkSettings()


def attack_controls() -> LinkSettings:
    st.sidebar.caption(
        "These settings are for Poisson, HIST, WYCI and NFLX, the attacks in the paper by "
        "Riederer et al. (2016). Combined has none."
    )
    resolution = resolution_controls()
    with st.sidebar.expander("Attack settings"):
        repeats = st.toggle(
            "Count repeated records",
            key="count_repeats",
            persist_state="session",
            help="By default a person counts once in a bin, however many records they have there.",
        )
        st.caption("Poisson")
        p1 = _number("p1", "p1", 1e-6, 0.999, "The chance that file A records a visit.")
        p2 = _number("p2", "p2", 1e-6, 0.999, "The chance that file B records a visit.")
        rate = _number("λ", "rate", 1e-9, 1e3, "One person's visits to any one bin.")
        terms = st.number_input(
            "Terms of the series",
            1,
            100,
            None,
            placeholder="exact",
            key="terms",
            persist_state="session",
            help="Cut the paper's infinite series short instead of using its exact sum.",
        )
        st.caption("WYCI and NFLX")
        alpha = _number("α (visits)", "alpha", 1e-6, 1e3, "WYCI adds this to every place's count.")
        n0 = _number("n₀ (visits)", "n0", 0.1, 1e6, "The lower, the more NFLX favours regulars.")
        tau = _number("τ₀ (hours)", "tau_hours", 0.01, 1e6, "What NFLX takes as close in time.")
    return LinkSettings(
        resolution,
        count_repeats=repeats,
        p1=p1,
        p2=p2,
        rate=rate,
        terms=terms,
        alpha=alpha or _DEFAULTS.alpha,
        n0=n0 or _DEFAULTS.n0,
        tau_hours=tau or _DEFAULTS.tau_hours,
    )


def _number(label: str, name: str, least: float, most: float, help: str) -> float | None:
    default = getattr(_DEFAULTS, name)
    return st.number_input(
        label,
        least,
        most,
        None,
        format="%g",
        placeholder="estimated" if default is None else f"{default:g}",
        key=f"attack_{name}",
        persist_state="session",
        help=help,
    )


def tuning_control() -> bool:
    return st.sidebar.toggle(
        "Tune HIST, WYCI and NFLX with the truth",
        key="tune_with_truth",
        persist_state="session",
        help="As in the paper, give HIST, WYCI and NFLX the cell size and parameters that score "
        "best against the true pairs. A real attacker could not do this.",
    )


def attack_choice() -> str:
    name: str = st.segmented_control(
        "Attack",
        list(ATTACKS),
        default=DEFAULT_ATTACK,
        required=True,
        format_func=lambda name: ATTACKS[name].label,
        key="attack",
        persist_state="session",
        label_visibility="collapsed",
    )
    return name


def contender(
    name: str,
    a: Records,
    b: Records,
    truth: Truth | None,
    settings: LinkSettings,
    tune: bool = False,
) -> Contender:
    """An attack's run. It is computed again only when a setting that it reads has changed."""
    own, tuned = settings.only(ATTACKS[name].reads), False
    if tune and truth and name in TUNABLE:
        own, tuned = remember(tune_with_truth, name, a, b, truth, own), True
    linkage = remember(run_attack, name, a, b, own)
    return Contender(linkage, remember(evaluate, linkage, truth) if truth else None, tuned)
