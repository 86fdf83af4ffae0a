"""How an input becomes a call, given the candidate's signature and the user's options."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature

from ..model.case import Case
from ..model.errors import CannotRun
from ..model.observation import Call, Observation, Signal
from .suite import Suite

Caller = Callable[[Call], Observation]
BY_NAME, THIRD, NOT_PASSED = "by name", "third", "not passed"
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
ADAPTER = "Point the check at a small function that calls yours as scikit-learn's is called."
NONSENSE = "neither weights nor a label"


@dataclass(frozen=True)
class Convention:
    suite: Suite
    power: str = BY_NAME

    def handed(self, case: Case) -> Case:
        """The arrays in the shape that the candidate takes."""
        if not (self.suite.options.ensemble and self.suite.metric.flattens):
            return case.flat()
        return case.but(y_pred=case.y_pred[:, None]) if case.y_pred.ndim == 1 else case

    def call(self, case: Case) -> Call:
        handed = self.handed(case)
        arguments = (handed.y_true, handed.y_pred)[:: -1 if self.suite.options.swap else 1]
        keywords = dict(handed.keywords)
        if self.power != BY_NAME and "power" in keywords:
            power = keywords.pop("power")
            arguments += (power,) if self.power == THIRD else ()
        before = self.call(case.before) if case.before else None
        return Call(arguments, keywords, case.form, self.suite.answers.probe(case), before)


class Candidate:
    """Turns inputs into observations."""

    def __init__(self, caller: Caller, convention: Convention) -> None:
        self.caller, self.convention = caller, convention
        self._heard: set[Signal] = set()

    def __call__(self, case: Case) -> Observation:
        call = self.convention.call(case)
        got = self.caller(call)
        if self._heard.issuperset(got.warned):
            return got
        # A warning that does not come again was a lazy import's or a compiler's.
        self._heard.update(got.warned)
        return got._replace(warned=self.caller(call).warned)


def convention_for(signature: Signature | None, caller: Caller, suite: Suite) -> Convention:
    """Also tells the suite which keywords the candidate takes."""
    parameters = list(signature.parameters.values()) if signature else []
    convention = Convention(suite, _power(signature, suite))
    sample = convention.call(suite.pool_scope.ordinary(1)[0])
    if signature:
        _refuse_unusable(signature, sample)
    takes = {p.name for p in parameters if p.kind in NAMED}
    if any(p.kind is p.VAR_KEYWORD for p in parameters):
        unnamed = set(suite.metric.keywords) - takes - {"power"}
        takes |= {name for name in sorted(unnamed) if _heeds(caller, sample, name)}
    suite.takes &= takes | {"power"}
    return convention


def _power(signature: Signature | None, suite: Suite) -> str:
    if "power" not in suite.metric.keywords:
        return NOT_PASSED
    if signature is None:  # compiled, so all that is known is the order
        return THIRD
    parameters = signature.parameters
    if "power" in parameters and parameters["power"].kind in NAMED:
        return BY_NAME
    positional = [p for p in parameters.values() if p.kind in POSITIONAL]
    if len(positional) > 2 and positional[2].kind is not Parameter.VAR_POSITIONAL:
        if "weight" not in positional[2].name.lower():
            return THIRD
    elif any(p.kind is p.VAR_KEYWORD for p in parameters.values()):
        return BY_NAME
    elif any(p.kind is p.VAR_POSITIONAL for p in positional):
        return THIRD
    if suite.only_power is None:
        raise CannotRun(
            f"The signature {_names(signature)} has no `power`, and no third argument for it. "
            f"If the function has one fixed power, say so, as in --powers 1.5. Otherwise: {ADAPTER}"
        )
    return NOT_PASSED


def _refuse_unusable(signature: Signature, sample: Call) -> None:
    if next(iter(signature.parameters), "") == "self":
        raise CannotRun(f"The method {_names(signature)} needs an instance. {ADAPTER}")
    try:
        signature.bind(*sample.arguments, **sample.keywords)
    except TypeError as error:
        raise CannotRun(
            f"Cannot call the signature {_names(signature)}: {error}. {ADAPTER}"
        ) from None


def _names(signature: Signature) -> str:
    bare = [p.replace(default=p.empty) for p in signature.parameters.values()]
    return str(Signature(bare))


def _heeds(caller: Caller, sample: Call, keyword: str) -> bool:
    """`**kwargs` may pass a keyword on, drop it or refuse it. Only a reader minds nonsense."""
    plain = caller(sample)
    odd = caller(sample._replace(keywords={**sample.keywords, keyword: NONSENSE}))
    if odd.raised and "TypeError" in odd.raised.lineage and "keyword" in odd.raised.message:
        return False
    return repr((odd.value, odd.raised)) != repr((plain.value, plain.raised))


def swapped(call: Call) -> Call:
    first, second, *rest = call.arguments
    return call._replace(arguments=(second, first, *rest), before=None)
