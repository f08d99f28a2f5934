"""How a study is run. Only `method`, `trials`, `precision` and `seed` move a number."""

from typing import Annotated, Any

from pydantic import Field

from sim.engine import Flag, Model, Number, OneOf, ScenarioError, Text, Whole
from sim.files.cases import Case
from sim.files.settings import Seed, Trials
from sim.files.validation import validated
from sim.study.workers import Workers

MAX_WORKERS = 1024


class Options(Model):
    method: Annotated[str, OneOf("auto", "exact", "monte_carlo")] = "auto"
    trials: Trials | None = None
    precision: Annotated[Number, Field(gt=0)] | None = None
    seed: Seed | None = None
    workers: Annotated[Whole, Field(ge=1, le=MAX_WORKERS)] | None = None
    scheduler: Annotated[Text, Field(min_length=1)] | None = None
    progress: Flag = False

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Check a command's options. Bad ones raise `ScenarioError`."""
        plain = {name: getattr(value, "item", lambda v=value: v)() for name, value in given.items()}
        options = validated(cls, plain)
        if options.trials is not None and options.precision is not None:
            raise ScenarioError("give `trials` or `precision`, not both")
        return options

    @property
    def pool(self) -> Workers:
        return Workers(self.workers, self.progress, self.scheduler, most_at_once=self.workers)

    def applied_to(self, case: Case) -> Case:
        """The case with these trials and seed in place of its scenario's."""
        if self.trials is None and self.seed is None:
            return case
        seed = case.seed if self.seed is None else self.seed
        return case._replace(trials=self.trials or case.trials, seed=seed)
