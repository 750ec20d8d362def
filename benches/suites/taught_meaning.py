"""The suites `teaching` and `routing` with an encoder."""

from . import routing, teaching
from .harness import Bench

FLAGS = ("--encoder", "sentence-transformers/all-MiniLM-L6-v2")
ACCURACY_FLOORS = {
    "banking77": (0.745, 0.79, 0.82),
    "clinc150": (0.80, 0.865, 0.895),
    "massive": (0.575, 0.645, 0.67),
}
AUROC_FLOORS = {"clinc150-routing": 0.95, "curekart": 0.84, "sofmattress": 0.87}


def run(bench: Bench) -> None:
    teaching.few_known(bench, ACCURACY_FLOORS, *FLAGS)
    routing.no_intent(bench, AUROC_FLOORS, *FLAGS)
    routing.other_domain(bench, *FLAGS)
