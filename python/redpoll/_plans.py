"""Keeps the plans of a small model's recent shapes, each in an interpreter of its own."""

from . import _native

Shapes = tuple[tuple[int, ...], ...]
_MOST_PLANS, _MOST_BYTES = 8, 2**20


def shapes_of(runner: _native.Runner) -> Shapes:
    return tuple(tensor.shape() for tensor in runner.inputs.values())


def _is_worth_keeping(runner: _native.Runner) -> bool:
    """A larger model takes much longer to run than to plan."""
    working = runner.working_bytes()
    return 0 < working <= _MOST_BYTES - sum(tensor.view.bytes for tensor in runner.inputs.values())


class Plans:
    """The runners of one signature. `current` has the shapes that were selected last."""

    def __init__(self, interpreter: _native.Interpreter, signature: str | None) -> None:
        self._signature = signature
        self.current = interpreter.runner(signature)
        self.shapes = shapes_of(self.current)
        self._earlier: dict[Shapes, _native.Runner] = {}
        self._is_current_kept = False
        self.has_only_one = (
            self.current.has_state
            or interpreter.settings.threads > 1
            or interpreter.runs_on_device()
        )

    def keep_only_one(self) -> None:
        self.has_only_one = True
        self._earlier.clear()

    def select(self, shapes: Shapes) -> bool:
        """Gives `current` these shapes, and tells whether it is already planned for them."""
        if self.has_only_one:
            self._resize(self.current, shapes)
        if shapes == self.shapes:
            return False
        runner = self._earlier.pop(shapes, None)
        is_planned = runner is not None
        keeps = self._is_current_kept or _is_worth_keeping(self.current)
        if runner is None:
            runner = self._spare() if keeps else self.current
            self._resize(runner, shapes)
        if keeps:
            self._earlier[self.shapes] = self.current
        self.current, self.shapes, self._is_current_kept = runner, shapes, is_planned
        return is_planned

    def _spare(self) -> _native.Runner:
        if len(self._earlier) < _MOST_PLANS - 1:
            return self.current.interpreter.twin().runner(self._signature)
        return self._earlier.pop(next(iter(self._earlier)))

    def _resize(self, runner: _native.Runner, shapes: Shapes) -> None:
        try:
            for index, (old, new) in enumerate(zip(shapes_of(runner), shapes, strict=True)):
                if old != new:
                    runner.resize(index, new)
        finally:
            if runner is self.current:
                self.shapes = shapes_of(runner)
