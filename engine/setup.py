"""Find out how a function is called, and make the trial in which it meets its checks."""

from dataclasses import replace

from ..properties.setting import Interface
from .adapt.lacks import lacking_keywords
from .adapt.signature import Interview
from .adapt.trial import Trial
from .answering.oracle import Oracle
from .options import Options
from .plan.shared_options import for_metric, with_sound_expectations
from .plan.suite import Suite
from .process.caller import Caller
from .streams.probing import probed


def set_up(caller: Caller, answers: Oracle, options: Options) -> tuple[Trial, Interview]:
    options = for_metric(answers, options)
    interview = Interview(caller, Suite(answers, options))
    adapter, leaks = interview.adapter(), False
    interview.refuse_other_kind(adapter)
    if adapter.methods:
        adapter, leaks = probed(interview, adapter)
    keywords = adapter.takes & answers.takes
    options = with_sound_expectations(answers, options, keywords)
    adapter = replace(adapter, options=options)
    roles = adapter.methods.roles if adapter.methods else frozenset()
    interface = Interface(keywords, adapter.required, interview.declined(adapter), roles)
    trial = Trial(Suite(answers, options, interface), adapter, caller, leaks)
    answers.compare_parameters(interview, lacking_keywords(trial, interview))
    return trial, interview
