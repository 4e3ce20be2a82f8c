"""Plain charts: contributions, a sweep of the vote, and accuracy against burden."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotnine as p9

from vestibstats.report.cells import heading
from vestibstats.report.figures import theme
from vestibstats.results.estimates import Row


def contribution_bars(groups: Sequence[Mapping[str, Row]]) -> p9.ggplot:
    """A labelled bar for each row, in the colour of the class that it speaks for."""
    lines = [(number, *own) for number, group in enumerate(groups) for own in group.items()]
    data = pd.DataFrame(
        [
            (-at - 0.6 * number, row.estimate, row.unit(row.estimate))
            for at, (number, _, row) in enumerate(lines)
        ],
        columns=["y", "x", "words"],
    )
    data["fill"] = data["x"].gt(0).map({True: theme.CASES, False: theme.NON_CASES})
    data["side"] = data["x"].gt(0).map({True: "left", False: "right"})
    labels = [theme.label(theme.shortened(label, 24), 99) for _, label, _ in lines]
    return (
        p9.ggplot(data)
        + p9.geom_rect(p9.aes(xmin=0, xmax="x", ymin="y - 0.4", ymax="y + 0.4", fill="fill"))
        + p9.geom_text(p9.aes("x", "y", label="words", ha="side"), size=7, format_string=" {} ")
        + p9.geom_vline(xintercept=0, size=0.4)
        + p9.scale_fill_identity()
        + p9.scale_x_continuous(expand=(0.18, 0))
        + p9.scale_y_continuous(breaks=list(data["y"]), labels=labels, expand=(0, 0.4))
        + p9.labs(x="Mean contribution to the log odds", y="")
        + theme.journal_theme()
        + p9.theme(panel_grid_major_y=p9.element_blank())
    )


def vote_sweep(lines: Mapping[str, Sequence[Sequence[Row]]], level: Sequence[Row]) -> p9.ggplot:
    """Each line has the rates at one vote, at two and so on. `level` is drawn across."""

    def values(row: Row) -> dict[str, object]:
        return {"panel": heading(row.key.measure), "y": row.unit.scale * row.estimate}

    data = pd.DataFrame(
        {"line": name, "votes": votes, **values(row)}
        for name, steps in lines.items()
        for votes, rates in enumerate(steps, start=1)
        for row in rates
    )
    most, across = data["votes"].max(), pd.DataFrame(map(values, level))
    drawn = p9.ggplot(data, p9.aes("votes", "y", shape="line"))
    drawn += p9.geom_hline(p9.aes(yintercept="y"), across, color=theme.FAINT, size=1)
    if most > 1:
        drawn += [p9.geom_line(p9.aes(linetype="line")), p9.scale_linetype_manual(theme.LINES)]
    return (
        drawn
        + p9.geom_point(size=1.6)
        + p9.facet_wrap("panel")
        + p9.scale_x_continuous(breaks=list(range(1, most + 1, 1 + most // 12)))
        + p9.scale_shape_manual(theme.SHAPES)
        + p9.labs(x="Positive tests needed", y="")
        + theme.journal_theme()
    )


def burden_plot(batteries: pd.DataFrame, burden: str, colour: str) -> p9.ggplot:
    """`batteries` has the columns burden, youden, frontier and recommended."""
    return (
        p9.ggplot(batteries, p9.aes("burden", "youden"))
        + p9.geom_point(color=theme.FAINT, size=1.2, na_rm=True)
        + p9.geom_point(data=batteries[batteries["frontier"]], color=colour, size=1.8, na_rm=True)
        + p9.geom_point(data=batteries[batteries["recommended"]], fill="none", size=5, na_rm=True)
        + p9.labs(x=theme.label(burden, 60), y="Youden’s J")
        + theme.journal_theme()
    )
