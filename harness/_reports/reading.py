"""Put into words how a function was found to be called."""

from ..engine.adapt.array_kinds import WORDS
from ..engine.options import HANDS_OVER
from ..engine.results import Result


def reading(result: Result) -> str:
    """Such as "As macro f1_score with 3 classes, from the key `macro_f1`"."""
    adjectives, settings, clauses = [], [], []
    for name, value in result.inferred.hints:
        key, _, text = str(value).partition("=")
        is_one_word = len(result.options.option.get(key, ())) == 1 and text.isalpha()
        if name == "option" and is_one_word and text.islower() and text != "true":
            adjectives.append(text)
        elif name == "option":
            settings.append(str(value))
        elif name == "classes":
            settings.append(f"{value} classes")
        elif name == "swap":
            clauses.append(f"with the {'predictions' if value else 'truth'} first")
        elif name == "arrays":
            clauses.append(f"given {WORDS[key]}")
        elif name == "pick":
            part = str(value).removesuffix("/100")
            clauses += [f"from the key{'s' * (',' in part)} `{part}`"] * bool(part)
            clauses += ["in percent"] * (part != value)
        elif name == "with" and text.startswith(HANDS_OVER):
            clauses.append(f"with {text[1:]} passed as `{key}`")
    ignored = [str(value) for name, value in result.inferred.hints if name == "ignores"]
    clauses += [f"without {', '.join(ignored)}"] * bool(ignored)
    passed = [str(value) for name, value in result.inferred.hints if name == "with"]
    clauses = clauses or [f"with {each}" for each in passed if not settings]
    metric = " ".join([*adjectives, result.metric]) + f" with {' and '.join(settings)}" * bool(
        settings
    )
    text = ", ".join([*[f"as {metric}"] * (not result.options.against or bool(settings)), *clauses])
    return text[0].upper() + text[1:]
