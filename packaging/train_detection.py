"""Train the classifier that seconds the detection grammar, on the sentences in detection_corpus/.

Run it with the project's Python after changing the corpus or the vocabulary. The result is the
same every time.
"""

import json
import math
from collections import Counter, defaultdict
from pathlib import Path

from soul.model.rules.detection.reading import read
from soul.model.rules.detection.rules import features, name_of

CORPUS = Path(__file__).with_name("detection_corpus")
WEIGHTS = Path(__file__).parents[1] / "resources" / "soul_resources" / "detection_weights.json"
ROUNDS = 60
STEP = 0.5
# Written sentences are tidier than typed ones, so no single word is trusted far.
PENALTY = 6.0
LEAST_USES = 2


def sentences(name: str) -> list[str]:
    lines = (CORPUS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def train() -> dict[str, float]:
    """Logistic regression with an L2 penalty, by AdaGrad."""
    examples = [
        (sorted(map(name_of, features(read(sentence).skeleton))), name != "passing")
        for name in ("system", "project", "passing")
        for sentence in sentences(name)
    ]
    uses = Counter(name for present, _ in examples for name in present)
    examples = [([n for n in present if uses[n] >= LEAST_USES], y) for present, y in examples]
    weights = {name: 0.0 for name in sorted(uses) if uses[name] >= LEAST_USES}
    travelled: defaultdict[str, float] = defaultdict(lambda: 1e-6)
    for _ in range(ROUNDS):
        slopes = {name: PENALTY * weight for name, weight in weights.items()}
        for present, lasting in examples:
            error = 1 / (1 + math.exp(-sum(map(weights.__getitem__, present)))) - lasting
            for name in present:
                slopes[name] += error
        for name, slope in slopes.items():
            travelled[name] += slope**2
            weights[name] -= STEP * slope / math.sqrt(travelled[name])
    return {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= 0.02}


if __name__ == "__main__":
    listing = json.dumps(train(), ensure_ascii=False, indent=0)
    WEIGHTS.write_text(listing + "\n", encoding="utf-8", newline="\n")
