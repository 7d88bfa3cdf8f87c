"""One module for each published system."""

from verifier.systems.network import Network
from verifier.systems.recipes.baseline import Baseline
from verifier.systems.recipes.gpts import Gpts
from verifier.systems.recipes.greeny import Greeny
from verifier.systems.recipes.logically import Logically
from verifier.systems.recipes.pre_cofact import PreCoFact
from verifier.systems.recipes.truthformers import Truthformers
from verifier.systems.recipes.twitter_comms import TwitterComms
from verifier.systems.recipes.tyche import Tyche
from verifier.systems.recipes.uofa_truth import UofaTruth
from verifier.systems.recipes.yet import Yet

RECIPES: dict[str, type[Network]] = {
    "baseline": Baseline,
    "logically": Logically,
    "yet": Yet,
    "truthformers": Truthformers,
    "uofa-truth": UofaTruth,
    "pre-cofact": PreCoFact,
    "greeny": Greeny,
    "gpts": Gpts,
    "tyche": Tyche,
    "twitter-comms": TwitterComms,
}
