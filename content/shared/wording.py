"""Numbers in words, where plain rounding would say something untrue."""


def probability_text(p: float) -> str:
    """A sigmoid or a softmax is never certain, so its output is never rounded to 0% or 100%."""
    if p > 0.999:
        return "over 99.9%"
    if p < 0.001:
        return "under 0.1%"
    return f"{p:.1%}"
