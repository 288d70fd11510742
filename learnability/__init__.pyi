from . import baselines as baselines
from . import bounds as bounds
from . import clustering as clustering
from . import datasets as datasets
from . import estimator as estimator
from . import experiments as experiments
from . import graphs as graphs
from . import kong_valiant as kong_valiant
from . import links as links
from . import planning as planning
from . import plots as plots
from . import simulate as simulate
from . import whitening as whitening
from .estimator import classification_error as classification_error
from .estimator import explained_variance as explained_variance
from .estimator import forecast as forecast
from .planning import added_value as added_value
from .planning import rank_features as rank_features
from .planning import required_samples as required_samples
from .planning import shared_model as shared_model

__version__: str
