"""The parameters of a function, or those of a streaming class's update and constructor."""

from inspect import Parameter

from ...properties.metric import Metric
from ..process.description import Description

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


class Parameters:
    def __init__(self, description: Description, metric: Metric) -> None:
        self.metric, self.further = metric, description.further
        self.signature, self.methods, self.constructor, *_ = description
        self.parameters = dict(self.signature.parameters) if self.signature else {}
        if self.methods:  # an option may go to the constructor, and a column only to the update
            own = self.constructor.parameters.values() if self.constructor else ()
            taken = (*self.parameters, *metric.columns)
            settings = [p for p in own if p.kind in NAMED and p.name not in taken]
            self.parameters |= {p.name: p.replace(kind=p.KEYWORD_ONLY) for p in settings}
            self.methods = self.methods._replace(settings=frozenset(p.name for p in settings))

    def named(self) -> list[str]:
        """Those that a call can name, without the columns."""
        arguments = [p.name for p in self.positional()[: len(self.metric.positional)]]
        named = (p.name for p in self.parameters.values() if p.kind in NAMED)
        return [name for name in named if name not in arguments]

    def positional(self) -> list[Parameter]:
        return [p for p in self.parameters.values() if p.kind in POSITIONAL]

    def has(self, kind: object) -> bool:
        return any(parameter.kind is kind for parameter in self.parameters.values())
