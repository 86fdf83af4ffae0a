"""Put a cause and its hints into words."""

from ..model.cause import Cause


def worded(cause: Cause, if_meant: bool = True) -> str:
    """Without `if_meant`, the hints for a function that does this by design are left out."""
    if not cause.hints or (cause.may_be_meant and not if_meant):
        return cause.text
    verb = "say" if cause.hints[0].value else "leave out"
    advice = f"{verb} {' '.join(word for hint in cause.hints for word in hint.words)}."
    if cause.may_be_meant:
        return f"{cause.text} If that is by design, {advice}"
    return f"{cause.text.removesuffix('.')}; {advice}"
