"""What `experiment` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gtproofs.occupancy.experiment.findings import Finding, on_the_hybrid
from gtproofs.occupancy.experiment.tables import MAX_DEVIATIONS, Row, Study

if TYPE_CHECKING:
    from gtproofs.occupancy.experiment.figures import Figure


@dataclass(frozen=True)
class Experiment:
    """`rows` is the table behind the plots, and `findings` has one entry for each paper's panel."""

    seed: int
    trials: int
    studies: tuple[Study, ...]
    rows: tuple[Row, ...]
    findings: tuple[Finding, ...]
    files: tuple[Path, ...] = ()

    @property
    def disagreements(self) -> list[Row]:
        """Where the simulated MSE is too far from the exact one, which points to a fault."""
        return [row for row in self.rows if abs(row.deviations or 0) > MAX_DEVIATIONS]

    @property
    def agreement(self) -> str:
        gaps = [abs(row.deviations) for row in self.rows if row.deviations is not None]
        return (
            f"Simulation agrees with the exact risk, to within {MAX_DEVIATIONS} standard errors, "
            f"at {len(gaps) - len(self.disagreements)} of {len(gaps)} points; "
            f"the largest gap is {max(gaps):.1f}."
        )

    @property
    def hybrid(self) -> list[str]:
        """What the exact risks say of the hybrid's choice, in each of the paper's experiments."""
        return list(on_the_hybrid(self.studies, self.rows))

    def figures(self) -> list["Figure"]:
        """The plots, as SVG and PDF, each with a caption that says whether it reproduces."""
        from gtproofs.occupancy.experiment.figures import figures

        return list(figures(self.studies, self.rows, self.findings))

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "trials": self.trials,
            "populations": [
                {
                    "name": study.title,
                    "source": study.distribution.name,
                    "symbols": study.distribution.size,
                    "stand_in": study.stand_in,
                    "notes": list(study.distribution.notes),
                }
                for study in self.studies
            ],
            "table": [row.to_json() for row in self.rows],
            "simulation_agrees": not self.disagreements,
            "findings": [finding.to_json() for finding in self.findings],
            "hybrid": self.hybrid,
            "files": [path.name for path in self.files],
        }
