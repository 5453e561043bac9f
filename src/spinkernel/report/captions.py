"""Our own captions for the paper's figures and tables."""

from pathlib import PurePath

from spinkernel.config.whole import Config
from spinkernel.kernels.identity import Source
from spinkernel.report.sections import Exhibit

_SLICES = (
    "The {kernel} of two components, k((P₁, P₂), (P₃, 0)), in slices of P₃. "
    "A common shift of all four angles leaves it unchanged, so the slices show all of it."
)
_FITS = (
    "Kernel ridge regression of {function}, first with each {experiment} kernel, {repair}, and then with "
    "each simulated one. λ is chosen by the paper's protocol, with the floor {floor:g}."
)
_LOSSES = (
    "The training hinge loss with the {kernel} at C = {penalty:g}: the first draw beside the paper's value, "
    "and the range over {draws} draws. A capped fit ran out of iterations, and is not the optimum."
)
_CAPTIONS = {
    "fig1": (
        "(a) The molecule whose protons are the spins. (b) Each input component sets the phase of one "
        "period of evolution. (c) The {experiment} kernels of one component, scaled by the height of their "
        "echo where reference FIDs give it. (d) Their Fourier intensities as fitted, before the repair; "
        "open circles are within three standard errors of zero."
    ),
    "fig2": _FITS.replace("{function}", "the sine"),
    "fig3": (
        "The mean squared error with (a) the {experiment} and (b) the simulated kernels, with λ no lower "
        "than {floor:g}. Lines show the first draw, and bands the 10% to 90% range of {draws} draws by the "
        "paper's protocol. In (a) the paper's claim is judged on the curve with per-pair noise."
    ),
    "fig4": (
        "Support vector machines at C = {penalty:g} with (a) the {experiment} kernels, {repair}, and (b) the "
        "simulated ones. Markers are the training points, and the black line divides the classes."
    ),
    "figS1": "The pulse sequence, drawn from the description that the pulse programs are made from.",
    "figS2": _FITS.replace("{function}", "the sinc function"),
    "figS3": "The simulated kernels of one component.",
    **dict.fromkeys(["figS4", "figS5", "figS6"], _SLICES.replace("{kernel}", "{experiment} kernel")),
    **dict.fromkeys(["figS7", "figS8", "figS9"], _SLICES.replace("{kernel}", "simulated kernel")),
    "penalty_sweep": (
        "The sweep of the penalty C with the {experiment} and the simulated kernels, as medians over "
        "{draws} draws. Losses above 1 are drawn at 1."
    ),
    "table1": _LOSSES.replace("{kernel}", "{experiment} kernels"),
    "table2": _LOSSES.replace("{kernel}", "simulated kernels"),
    "trends": (
        "The evidence on trends: how many draws fall and rise, and the median with its 10% to 90% range at "
        "the first and the last evolution time."
    ),
}


def captioned(path: str, source: Source, config: Config) -> Exhibit:
    """`source` is the experiment's: measured or virtual."""
    name = PurePath(path).stem
    # Further slices, such as figS9_tau0.12, share the caption of the figure that they follow.
    paper_name, _, extra = name.partition("_")
    caption = _CAPTIONS.get(name) or _CAPTIONS[paper_name]
    number = paper_name.replace("fig", "Fig. ").replace("table", "Table ")
    heading = f"{number}{', continued' if extra else ''}. " if paper_name[-1].isdigit() else ""
    values = {
        "experiment": source,
        "repair": "repaired" if config.ingest.repair else "unrepaired",
        "draws": config.datasets.draws,
        "floor": config.ridge.floor,
        "penalty": config.svm.penalty,
    }
    return Exhibit(path, heading + caption.format(**values))
