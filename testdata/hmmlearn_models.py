# Fits a model of each kind, and saves it by the manual's export, beside hmmlearn's own results.
import numpy as np
from hmmlearn import hmm

random = np.random.default_rng(1)
level = np.repeat(random.integers(3, size=(30, 1)), 10, axis=0)
numbers = 3 * level + random.normal(size=(300, 2)) @ [[1, 0.5], [0, 1]]
cases = {
    "categorical": (hmm.CategoricalHMM(3), level + random.integers(2, size=(300, 1))),
    "poisson": (hmm.PoissonHMM(3), random.poisson(1 + 5 * level, size=(300, 2))),
    "mixture": (hmm.GMMHMM(3, n_mix=2), numbers),
    **{kind: (hmm.GaussianHMM(3, kind), numbers) for kind in ("diag", "full", "tied", "spherical")},
}
results = {}
for name, (model, x) in cases.items():
    model.set_params(random_state=1).fit(x)
    export(model, name + ".json")
    results[name] = {"values": x.ravel().tolist(), "loglik": model.score(x), "path": model.predict(x).tolist()}
print(json.dumps(results))
