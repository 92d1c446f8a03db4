"""A cell's output that is live with a kernel, and a still picture without one."""

from dataclasses import dataclass, field
from typing import Any

LIVE = "live_figure"  # the field of the output's metadata that marks it, in a saved notebook too


@dataclass
class LiveOutput:
    widget: dict[str, Any]  # by MIME type
    still: bytes
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = self.widget | {"image/png": self.still, "text/plain": self.text}
        return data, self.metadata | {LIVE: True}

    def __repr__(self) -> str:
        return self.text
