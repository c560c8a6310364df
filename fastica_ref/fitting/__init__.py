"""``fastica``: the chapter's algorithm with the guards that real recordings need."""

from .pipeline import fastica
from .result import Fit
from .verdicts import GaussianSourcesWarning, UnreliableComponentsWarning

__all__ = ["Fit", "GaussianSourcesWarning", "UnreliableComponentsWarning", "fastica"]
