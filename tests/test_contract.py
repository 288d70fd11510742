"""Every public function that takes data reads it by the same rules."""

import copy
import inspect

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import learnability as lb
from learnability import baselines, bounds, clustering, graphs, kong_valiant, simulate, whitening

X, y = simulate.regression_model(60, rng=0).sample(40, rng=1)
X2, y2 = simulate.regression_model(60, rng=0).sample(40, rng=2)
X3 = X[:, :5].copy()
K, classes = X @ X.T, (y > 0) * 1.0
P = simulate.two_blocks(40, epsilon=0.1, density=2)
A, B, C, D = simulate.independent_edges(P, 4, rng=0).astype(float)


def case(function, *data, call=None, paired=True, **options):
    """``data`` are the arrays; if ``paired``, the first and last describe the same rows."""
    call = call or function
    options |= {"rng": 0} if "rng" in inspect.signature(function).parameters else {}
    return pytest.param(
        function, lambda *data: call(*data, **options), data, paired, id=function.__qualname__
    )


def with_start(function, **fixed):
    return lambda data, start, **options: function(data, start=start, **fixed, **options)


def on_groups(function):
    return lambda a, b, c, d, **options: function([a, b], [c, d], **options)


CASES = [
    case(lb.explained_variance, X, y),
    case(lb.classification_error, X, classes),
    case(lb.forecast, X, y, sample_sizes=[100]),
    case(lb.added_value, X3, X2, y),
    case(lb.shared_model, X, y, call=lambda X, y, rng: lb.shared_model(X, y, X2, y2, rng=rng)),
    case(
        lb.rank_features, X, X2, y, call=lambda a, b, y, **o: lb.rank_features({1: a, 2: b}, y, **o)
    ),
    case(kong_valiant.unexplained_variance, X, y),
    case(kong_valiant.classification_error, X, classes),
    case(kong_valiant.moments, X, y, degree=3),
    case(
        kong_valiant.prefix_moments, X, y, call=lambda *b: kong_valiant.prefix_moments([b], 2, [9])
    ),
    *(case(f, X, y) for f in (baselines.dicker, baselines.haseman_elston, baselines.reml)),
    case(baselines.eigenprism, X, y),
    case(baselines.least_squares, X3, y),
    case(baselines.bayes_ridge, X, y, noise=0.5, signal=0.5),
    case(baselines.logistic_regression, X, classes),
    case(whitening.partial_whitener, X3),
    case(whitening.partial_whitener(X3).transform, X3),
    case(bounds.pair_mean, K, y),
    case(bounds.regression_log_ratio, K, y, d=60, signal=0.5),
    case(bounds.covariance_log_ratio, K, y, d=60),
    case(bounds.classification_log_ratio, K[:8, :8], np.sign(y[:8]), d=60),
    case(simulate.independent_edges, P),
    case(simulate.dependent_edges, P, sigma=0.5),
    case(simulate.sparse_block_graph, classes, P[18:21, 18:21], paired=False),
    # Labelled graphs are aligned, not refused: see tests/graphs/test_inputs.py.
    case(graphs.asymp_tw, A, B, paired=False),
    *(case(f, A, B, paired=False, n_resamples=5) for f in (graphs.boot_ase, graphs.boot_epa)),
    *(
        case(f, A, B, C, D, call=on_groups(f), paired=False)
        for f in (graphs.two_sample_test, graphs.dependence_test, graphs.boot_frobenius)
        + (graphs.boot_spectral, graphs.asymp_chi2, graphs.asymp_normal)
    ),
    *(case(f, A) for f in (clustering.bethe_hessian, clustering.non_backtracking)),
    *(case(f, A) for f in (clustering.bethe_statistic, clustering.sdp_relaxation)),
    case(clustering.cluster_graph, A, k=2),
    case(clustering.graph_cluster_test, A, n_resamples=5),
    case(clustering.message_passing_network, A, weights=(0.5, 2)),
    case(
        clustering.train_network,
        A,
        classes,
        call=lambda *e, rng: clustering.train_network([e], layers=2, rng=rng),
    ),
    case(
        clustering.belief_propagation,
        A,
        classes,
        call=with_start(clustering.belief_propagation, k=2, lam=0.5),
    ),
    case(clustering.amp, X, classes, call=with_start(clustering.amp, k=2, rho=4)),
    case(clustering.kernel_kmeans, K, classes, call=with_start(clustering.kernel_kmeans, k=2)),
    case(clustering.kernel_spectral, K, k=2),
    case(clustering.cluster_points, X, k=2),
    case(clustering.points_cluster_test, X, n_resamples=5),
    case(clustering.exponential_kernel, X),
    case(clustering.linear_autoencoder, X, width=1),
    case(clustering.spectrum_statistic, y, snr=1, gamma=1),
    case(clustering.network_loss, y, classes),
    case(clustering.overlap, classes, np.sign(y2)),
]
every_case = pytest.mark.parametrize(("function", "call", "data", "paired"), CASES)


def as_pandas(array):
    return pd.DataFrame(array) if array.ndim == 2 else pd.Series(array)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "read-only": read_only,
    "lists": np.ndarray.tolist,
    "sparse array": lambda array: sparse.csr_array(array) if array.ndim == 2 else array,
    "sparse matrix": lambda array: sparse.coo_matrix(array) if array.ndim == 2 else array,
    "pandas": as_pandas,
    "pandas, nullable": lambda array: as_pandas(array).astype("Float64"),
    "pandas, objects": lambda array: as_pandas(array).astype(object),
    "polars": lambda a: pl.DataFrame(a, orient="row") if a.ndim == 2 else pl.Series(a),
}
MISSING = {
    "NaN": lambda array: array,
    "sparse": FORMS["sparse array"],
    "masked": lambda array: np.ma.array(np.nan_to_num(array), mask=np.isnan(array)),
    "pandas": FORMS["pandas, nullable"],
    "polars": lambda array: FORMS["polars"](array).fill_nan(None),
}


def numbers(value):
    """Every number in a result or an input, in order."""
    if sparse.issparse(value) or hasattr(value, "to_numpy"):
        return numbers(value.toarray() if sparse.issparse(value) else value.to_numpy())
    if hasattr(value, "to_dict") or isinstance(value, dict):
        return numbers(list((value if isinstance(value, dict) else value.to_dict()).values()))
    if isinstance(value, list | tuple | np.ndarray):
        return [number for item in value for number in numbers(item)]
    return [] if value is None or isinstance(value, str) else [float(value)]


def test_no_function_is_left_out():
    names = {"X", "X_base", "X_first", "X_unlabeled", "y", "K", "P", "first", "adjacency", "labels"}
    modules = lb, baselines, bounds, clustering, graphs, kong_valiant, simulate, whitening
    public = [getattr(module, name) for module in modules for name in module.__all__]
    functions = filter(inspect.isfunction, public)
    take_data = {f for f in functions if names & set(inspect.signature(f).parameters)}
    assert take_data <= {case.values[0] for case in CASES}


@every_case
def test_every_form_gives_the_same_result_and_is_left_unchanged(function, call, data, paired):
    expected = numbers(call(*copy.deepcopy(data)))
    assert expected
    for name, form in FORMS.items():
        given = [form(array.copy()) for array in data]
        np.testing.assert_allclose(numbers(call(*given)), expected, 1e-6, 1e-9, err_msg=name)
        assert numbers(given) == numbers(data), name


@every_case
def test_a_missing_value_is_refused(function, call, data, paired):
    for form in MISSING.values():
        for i in range(len(data)):
            given = list(copy.deepcopy(data))
            given[i].flat[1] = np.nan
            with pytest.raises(ValueError, match="NaN|from 0 to"):
                call(*map(form, given))


@pytest.mark.parametrize(
    ("function", "call", "data", "paired"), [c for c in CASES if c.values[3] and c.values[2][1:]]
)
def test_misaligned_indexes_are_refused(function, call, data, paired):
    *others, last = map(as_pandas, data)
    with pytest.raises(ValueError, match="different indexes"):
        call(*others, last[::-1])


@pytest.mark.parametrize("function", [lb.explained_variance, baselines.reml, kong_valiant.moments])
@pytest.mark.parametrize("library", [pd, pl])
def test_dates_are_not_taken_for_numbers(function, library):
    table = library.DataFrame({"size": y2, "day": np.arange(40).astype("datetime64[D]")})
    with pytest.raises(ValueError, match="'day' of X is not numeric"):
        function(table, y, *[2] * (function is kong_valiant.moments))


def test_a_whitener_refuses_columns_in_another_order():
    table = pd.DataFrame(X3, columns=list("abcde"))
    with pytest.raises(ValueError, match="same order"):
        whitening.partial_whitener(table).transform(table[list("edcba")])
