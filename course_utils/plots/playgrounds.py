"""The playground: drag a starting point over a surface, and watch minimisers run from it."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import matplotlib.pyplot as plt
import numpy as np
import traitlets
from IPython.display import display

from course_engine.sliders.outputs import LiveOutput
from course_engine.sliders.pictures import Picture, as_png

from .canvas import literal, panels
from .figures import path
from .races import METHODS, Method, trace
from .surfaces import surfaces as all_surfaces
from .theme import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY

SCRIPT = Path(__file__).with_name("playground.js")
COLOURS = {"descent": ORANGE, "plain Newton": RED, "Newton": GREEN, "BFGS": BLUE}
DASHES = [(), (3, 2), (1, 2), (5, 2, 1, 2)]  # in line widths
NORM_LIMITS = (1e-7, 1e3)

# Connects the script to a kernel: the page sets `question`, and Python sets `answer`.
BRIDGE = """
export default { render({ model, el }) {
  const ask = (question) => { model.set("question", question); model.save_changes(); };
  const view = mountPlayground(el, model.get("scene"), ask);
  const show = () => view.show(model.get("answer"));
  model.on("change:answer", show);
  show();
  return () => { model.off("change:answer", show); view.stop(); };
} };
"""


class Playground:
    """Everything that Python computes for one playground."""

    def __init__(
        self, surfaces: Sequence[str], methods: Sequence[str] | Mapping[str, Method]
    ) -> None:
        surfaces = [surfaces] if isinstance(surfaces, str) else surfaces
        methods = [methods] if isinstance(methods, str) else methods
        given = methods.values() if isinstance(methods, Mapping) else methods
        unknown = [m for m in given if not (m in METHODS if isinstance(m, str) else callable(m))]
        if not surfaces or not all(name in all_surfaces() for name in surfaces):
            raise ValueError(
                f"surfaces must be a list from {list(all_surfaces())}; got {surfaces}."
            )
        if unknown or not methods:
            raise ValueError(
                f"methods must be a list from {list(METHODS)}, or a dict from each label to such "
                f"a name or to a function(f, grad, hess, x0) that returns a path; got {methods}."
            )
        if not isinstance(methods, Mapping):
            methods = {getattr(method, "__name__", method): method for method in methods}
        self.surfaces = {name: all_surfaces()[name] for name in surfaces}
        self.methods = {str(label): method for label, method in methods.items()}

    def styles(self) -> list[dict[str, Any]]:
        """The course's minimisers keep their colours, and the others take what is left."""
        own = [COLOURS[m] if isinstance(m, str) else None for m in self.methods.values()]
        spare = itertools.cycle(c for c in [PURPLE, BLUE, ORANGE, GREEN, RED, SKY] if c not in own)
        return [
            {"label": label, "colour": colour or next(spare), "dashes": dashes}
            for label, colour, dashes in zip(self.methods, own, itertools.cycle(DASHES))
        ]

    def scene(self) -> dict[str, Any]:
        """What stays the same while the start moves."""
        surfaces = [
            {key: getattr(s, key) for key in ("labels", "xlim", "ylim", "start", "minimum")}
            | {"name": name, "contours": [line.round(4).tolist() for line in s.contours]}
            for name, s in self.surfaces.items()
        ]
        return {"surfaces": surfaces, "methods": self.styles(), "normLimits": NORM_LIMITS}

    def race(self, surface: str = "", start: tuple[float, float] | None = None) -> dict[str, Any]:
        """Every method's trace: by default on the first surface, from its usual start."""
        surface = surface or next(iter(self.surfaces))
        ground = self.surfaces[surface]
        start = start or ground.start
        traces = [vars(trace(method, ground, start)) for method in self.methods.values()]
        return {"surface": surface, "start": start, "traces": traces}

    def draw(self, race: dict[str, Any]) -> None:
        """Start a figure that shows one race as a still picture."""
        surface, (a, b) = self.surfaces[race["surface"]], race["start"]
        title = f"{race['surface']}, from ({a:g}, {b:g})"
        left, right = panels((*surface.labels, title), ("step (log scale)", "gradient norm"))
        for line in surface.contours:
            left.plot(*line.T, color=GREY, linewidth=0.8)
        for style, run in zip(self.styles(), race["traces"]):
            look = {"color": style["colour"], "dashes": style["dashes"], "markersize": 4}
            label = literal(textwrap.fill(f"{style['label']}: {run['verdict']}", 90))
            path(left, np.reshape(run["points"], (-1, 2)), **look)
            right.plot(run["steps"], np.maximum(run["norms"], NORM_LIMITS[0]), label=label, **look)
        left.plot(a, b, "o", color=BLACK, markerfacecolor="white", markersize=11)
        if surface.minimum:
            left.plot(*surface.minimum, "*", color=BLACK, markersize=14)
        left.set(xlim=surface.xlim, ylim=surface.ylim)
        last = max([10, *(step for run in race["traces"] for step in run["steps"])])
        ticks = [0, *(10**power for power in range(len(str(last))))]
        right.set_xscale("function", functions=(np.log1p, np.expm1))
        right.set(xlim=(0, last), yscale="log", ylim=NORM_LIMITS, yticks=[1e-6, 1e-3, 1, 1e3])
        right.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        right.minorticks_off()
        plt.gcf().legend(loc="outside lower center", fontsize=13)


def show_playground(ground: Playground) -> None:
    """Display the playground, and answer each new start with a race."""
    first = ground.race()

    class Widget(anywidget.AnyWidget):
        _esm = SCRIPT.read_text(encoding="utf-8") + BRIDGE
        scene = traitlets.Dict(ground.scene()).tag(sync=True)
        question = traitlets.Dict().tag(sync=True)
        answer = traitlets.Dict(first).tag(sync=True)

        @traitlets.observe("question")
        def _reply(self, change: dict[str, Any]) -> None:
            self.answer = ground.race(change["new"]["surface"], tuple(change["new"]["start"]))

    # On Colab the metadata says where the widget's JavaScript is.
    live, metadata = Widget()._repr_mimebundle_() or ({}, {})
    still = as_png(Picture(ground.draw).image({"race": first}))
    text = "A playground for minimisers. Run this cell in JupyterLab to drag the start."
    display(LiveOutput(live, still, text, metadata))
