"""Each claim of the paper, with the rule that judges it."""

from dataclasses import replace
from functools import partial

from spinkernel.kernels.identity import Source
from spinkernel.paper.claims import losses, shapes, trends
from spinkernel.paper.claims.printed import loss_table_name, reported_losses
from spinkernel.paper.claims.verdicts import Claim
from spinkernel.report.typesetting import listed


def claims_on(source: Source) -> list[Claim]:
    """Return the paper's claims on its simulation if `source` is simulated, and else on its experiment."""
    simulated, symbol = source is Source.SIMULATED, source.time_symbol
    shape_figure, half, table_file = ("S3", "b", "table2") if simulated else ("1c", "a", "table1")
    table = loss_table_name(source)
    noisy = "" if simulated else " Judged with the paper's per-pair noise."
    unrepaired = "" if simulated else " Judged with the unrepaired kernel."
    values = "; ".join(f"{task} {listed(row.values())}" for task, row in reported_losses(source).items())
    claims = [
        Claim(
            "sharpening",
            "The kernel sharpens with time",
            f"The kernel sharpens with {symbol}",
            f"It narrows as the evolution time grows (Fig. {shape_figure}).",
            "regression",
            shapes.judge_sharpening,
            shapes.SHARPENING_RULE,
            ["figS3" if simulated else "fig1"],
            uses_datasets=False,
        ),
        Claim(
            "regression",
            "The regression error falls with time",
            f"The regression error falls with {symbol}, by the paper's protocol",
            f"It falls, on 64 points that include the 40 training points and also choose λ (Fig. 3{half}).",
            "regression",
            partial(trends.judge_trend, measure=trends.ERROR, expect_fall=True),
            trends.FALL_RULE + noisy,
            ["fig3"],
        ),
        Claim(
            "regression_held_out",
            "It falls on held-out points too",
            f"The regression error falls with {symbol} on held-out points too",
            "It holds out no points, but reports no overfitting (Discussion).",
            "regression",
            partial(trends.judge_trend, measure=trends.HELD_OUT_ERROR, expect_fall=True),
            trends.FALL_RULE + noisy,
            ["fig3"],
        ),
        Claim(
            "classification",
            "The hinge loss shows no trend",
            f"The hinge loss shows no trend with {symbol}",
            f"It sees no significant trend (Fig. 4{half}, {table}).",
            "classification",
            partial(trends.judge_trend, measure=trends.HINGE_LOSS, expect_fall=False),
            trends.NO_TREND_RULE + unrepaired,
            ["fig4", "penalty_sweep"],
        ),
        Claim(
            "classification_held_out",
            "Nor does the held-out accuracy",
            f"The held-out accuracy shows no trend with {symbol} either",
            "It holds out no points, and sees no trend in classification (Discussion).",
            "classification",
            partial(trends.judge_trend, measure=trends.ACCURACY, expect_fall=False),
            trends.NO_TREND_RULE + unrepaired,
            ["fig4", "penalty_sweep"],
        ),
        Claim(
            "hinge_losses",
            "The hinge losses are those printed",
            f"The hinge losses are those of {table}",
            f"In order of {symbol}: {values}.",
            "classification",
            losses.judge_values,
            losses.VALUES_RULE + unrepaired,
            [table_file],
        ),
    ]
    if source is Source.PUBLISHED:
        # Those sweeps have one component, and a figure of their own.
        testable = [claim for claim in (*claims, *_EXPERIMENT_ONLY) if claim.kind == "regression"]
        return [replace(claim, exhibits=["published_sweeps", "published_aliasing"]) for claim in testable]
    return claims if simulated else [*claims, *_EXPERIMENT_ONLY]


_EXPERIMENT_ONLY = [
    Claim(
        "order_10",
        "Coherence order 10 appears",
        "Coherence order 10 is present at N = 6",
        "The spectrum reaches order 10, so ten spins take part (Fig. 1d).",
        "regression",
        shapes.judge_order,
        shapes.ORDER_RULE,
        ["fig1"],
        uses_datasets=False,
        spans_times=False,
    ),
    Claim(
        "singular_moons",
        "The moon fit at N = 1 breaks down",
        "The moon fit at N = 1 breaks down",
        "The Gram matrix was singular, and the hinge loss 1.7 × 10¹⁹ (Table 1).",
        "classification",
        losses.judge_breakdown,
        losses.BREAKDOWN_RULE,
        ["fig4", "table1"],
        spans_times=False,
    ),
]
