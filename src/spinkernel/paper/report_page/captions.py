"""Our own titles and captions for the paper's figures and tables."""

from dataclasses import dataclass
from pathlib import PurePath

from spinkernel.config.whole import Config
from spinkernel.kernels.identity import Source
from spinkernel.report.sections import Exhibit
from spinkernel.report.typesetting import number

_SLICES = (
    "The kernel of two components, k((P₁, P₂), (P₃, 0)), in slices of P₃. "
    "A common shift of all four angles leaves it unchanged, so the slices show all of it."
)
_FITS = (
    "Kernel ridge regression, first with each {experiment} kernel, {repair}, and then with each simulated "
    "one. λ is chosen by the paper's protocol, with the floor {floor}."
)
_LOSSES = (
    "The training hinge loss at C = {penalty}: the first draw beside the paper's value, and the range over "
    "{draws} draws. A capped fit ran out of iterations, and is not the optimum."
)
_TITLES_AND_CAPTIONS = {
    "fig1": (
        "The experiment and its kernels",
        "(a) The molecule whose protons are the spins. (b) Each input component sets the phase of one "
        "period of evolution. (c) The {experiment} kernels of one component, each scaled by the height of "
        "its echo where reference FIDs give it. (d) Their Fourier intensities as fitted, before the repair; "
        "open circles are within three standard errors of zero.",
    ),
    "fig2": ("Learning the sine", _FITS),
    "fig3": (
        "The regression error against the evolution time",
        "Lines show the first draw of the data, and bands the 10% to 90% range of {draws} draws, with λ no "
        "lower than {floor}. In (a) the paper's claim is judged on the curve with per-pair noise.",
    ),
    "fig4": (
        "Classifying circles and moons",
        "Support vector machines at C = {penalty} with (a) the {experiment} kernels, {repair}, and (b) the "
        "simulated ones. Markers are the training points, and the black line divides the classes.",
    ),
    "figS1": ("The pulse sequence", "Drawn from the description that the pulse programs are made from."),
    "figS2": ("Learning the sinc function", _FITS),
    "figS3": ("The simulated kernels of one component", "The paper's numerical simulation, at each τ."),
    **dict.fromkeys(["figS4", "figS5", "figS6"], ("Slices of a {experiment} kernel", _SLICES)),
    **dict.fromkeys(["figS7", "figS8", "figS9"], ("Slices of a simulated kernel", _SLICES)),
    "penalty_sweep": (
        "Classification against the penalty C",
        "The {experiment} and the simulated kernels, as medians over {draws} draws. Losses above 1 are drawn "
        "at 1.",
    ),
    "table1": ("Hinge losses with the {experiment} kernels", _LOSSES),
    "table2": ("Hinge losses with the simulated kernels", _LOSSES),
    "trends": (
        "Every trend, setting by setting",
        "How many draws fall and rise, and the median with its 10% to 90% range at the first and the last "
        "evolution time.",
    ),
}
_NOT_IN_THE_PAPER = {"penalty_sweep": "Sweep of C", "trends": "Trends"}


@dataclass(frozen=True)
class PaperExhibit:
    """A figure or table that a claim can link to by its name."""

    name: str
    heading: str
    """Such as "Fig. 3"."""
    title: str
    exhibit: Exhibit


def captioned(path: str, experiment: Source, config: Config) -> PaperExhibit:
    name = PurePath(path).stem
    if name in _NOT_IN_THE_PAPER:
        key, heading = name, _NOT_IN_THE_PAPER[name]
    else:
        # Further slices, such as figS9_tau0.12, share the caption of the figure that they follow.
        key, _, extra = name.partition("_")
        heading = key.replace("fig", "Fig. ").replace("table", "Table ") + (", continued" if extra else "")
    values = {
        "experiment": experiment,
        "repair": "repaired" if config.ingest.repair else "unrepaired",
        "draws": config.datasets.draws,
        "floor": number(config.ridge.floor, 6),
        "penalty": number(config.svm.penalty, 6),
    }
    title, caption = (text.format(**values) for text in _TITLES_AND_CAPTIONS[key])
    return PaperExhibit(name, heading, title, Exhibit(path, caption))
