"""The user's old function as the reference. Its callers rely on more than its values."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from ...model.case import Case
from ...model.errors import refuse_unknown
from ...model.observation import Observation
from ...properties.input_names import OWN_DATA
from ...properties.metric import Metric
from ...properties.option import Unknown
from ..adapt.parameters import Parameters
from ..adapt.result_types import Traits
from ..options import ROW, Options
from ..process.runner import Runner
from .calling import Calling, names_of
from .parameters import column_names, moved, notes_on, parameters_of, passed_on, swallowed
from .reference_function import LEAST_ANSWERED, ReferenceFunction


class OldFunction(ReferenceFunction):
    remedy = (
        "Do the inputs suit it? `metricgate list` shows the domains, and --inputs also takes "
        "columns, or a Hypothesis strategy of your own."
    )

    def __init__(self, metric: Metric, options: Options, calling: Calling) -> None:
        super().__init__(metric, options, calling.name)
        self.calling = calling

    def called_as(self, options: Options) -> Options:
        """A function of one text, or of one query, is replaced by another such."""
        is_by_row = self.calling.adapter.packing == ROW and not self.calling.adapter.methods
        return replace(options, arrays=ROW) if is_by_row else options

    def under(self, options: Options) -> "OldFunction":
        if options.pick == self.options.pick and options.swap == self.options.swap:
            return self
        calling = copy(self.calling)  # of the same process
        calling.notes = []
        other = OldFunction(self.metric, options, calling)
        other.meet(*self._met)
        return other

    @property
    def takes_the_pick(self) -> bool:
        return bool(self.calling.adapter.options.pick)

    def meet(self, candidate: Runner, name: str) -> None:
        self._met = candidate, name
        self.calling.meet(candidate, name, self._domain, self.options)
        adapter, own = self.calling.adapter, self.calling.prober.parameters
        self.takes, self.order = adapter.takes, (*adapter.placed, *adapter.by_keyword)
        defaults = {name: each.default for name, each in own.items() if name not in self.takes}
        self.defaults = {name: value for name, value in defaults.items() if type(value) is int}
        parameters = candidate.description.signature, candidate.description.constructor
        known = {*self.takes, *(name for each in parameters if each for name in each.parameters)}
        for option in (o for o in self.metric.options if o.default is Unknown.DEFAULT):
            refuse_unknown([option.name], sorted(known), "option of either function:")
        self.names = names_of(self.calling.runner.description, candidate.description)
        self._refuse_useless()

    def parameters(self) -> dict[str, bool]:
        calling = self.calling
        return dict(self._once(lambda: parameters_of(calling.prober, calling.adapter), "named"))

    def argument_names(self, columns: Sequence[str]) -> list[str]:
        order, names = self.calling.adapter.positional, column_names(self.calling.prober)
        by_column = dict(zip(order, names, strict=False))
        by_column |= {name: name for name in self.calling.adapter.by_keyword}
        return [by_column.get(column, "") for column in columns]

    def traits(self, case: Case) -> Traits:
        return self.calling(case, for_traits=True).result or {}

    def compare_parameters(self, new: Parameters, lacking: Sequence[str]) -> None:
        """With --option, the user has said that the function stands for one value of it."""
        lacking = [*lacking, *swallowed(self.parameters(), new)]
        excused = (*self.options.option, *self.options.ignores)
        self.lost |= dict.fromkeys(name for name in lacking if name not in excused)
        self.lost |= moved(self.calling.prober, new, lacking)
        self.calling.notes += notes_on(self.calling.prober, new, self.label)
        self.passed_on = passed_on(self.calling.prober, new)

    def refuse_a_shim(self, candidate: Runner, name: str) -> None:
        """It may hand over only its large inputs, or only its small ones."""
        ordinary = self._panel[:LEAST_ANSWERED] if self.metric.name != OWN_DATA else []
        largest = [self._stand_in(self._largest)] if self._largest else []
        self.calling.refuse_a_shim(candidate.description, name, [*ordinary, *largest])

    def ask(self, case: Case) -> Observation:
        return self.read(self.calling(case))

    @property
    def runner(self) -> Runner:
        return self.calling.runner

    def notes(self) -> Iterator[str]:
        yield f"Results were compared within {self.tolerance}; on narrower floats, more widely."
        yield from (*self.calling.notes, *self.laws.notes())
        if self.of_two_minds:
            yield (
                f"{self.label} answers otherwise on {self.of_two_minds} than on the same values in "
                "plain arrays. Either answer passes there: the old code may be the faulty one."
            )
        yield from self._note_on_one_result()

    def close(self) -> None:
        self.calling.close()
