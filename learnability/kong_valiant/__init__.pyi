from .algorithms import classification_error as classification_error
from .algorithms import unexplained_variance as unexplained_variance
from .approximation import polynomial as polynomial
from .chains import moments as moments
from .chains import prefix_moments as prefix_moments
