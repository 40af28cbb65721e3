"""Markdown tables of figures."""


def row(*cells: object) -> str:
    shown = ("" if c is None else f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells)
    return f"| {' | '.join(shown)} |"


def heading(*names: str) -> list[str]:
    return [row(*names), row("---", *["---:"] * (len(names) - 1))]
