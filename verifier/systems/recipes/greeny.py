"""Greeny: LightGBM over RoBERTa features of both texts and ResNet features of both pictures."""

from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from verifier.systems.examples import Data, Rows
from verifier.systems.kit import Kit
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts
from verifier.systems.trees import Trees, label_numbers

ROUNDS_PER_EPOCH = 10


class Greeny(Network):
    backbones = ("roberta", "resnet")
    library = "lightgbm"

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, "roberta"), Pictures(kit, "resnet")
        self.trees = Trees()

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, float]:
        return {"rate": 0.1, "patience": 2}

    def features(self, rows: Rows) -> np.ndarray:
        return torch.cat([*self.texts.both(rows), *self.pictures.both(rows)], 1).cpu().numpy()

    def fit(self, trainer: Trainer, data: Data) -> None:
        import lightgbm

        options, rounds = self.kit.options, self.kit.options.epochs * ROUNDS_PER_EPOCH
        train, valid = (
            lightgbm.Dataset(trainer.table(self.features, rows), np.array(label_numbers(rows)))
            for rows in (data.train, data.valid)
        )
        self.kit.release()
        parameters = {
            "objective": "multiclass",
            "num_class": len(self.classes),
            "learning_rate": options.rate,
            "min_data_in_leaf": min(20, max(2, len(data.train) // 10)),
            "max_bin": 63,
            "seed": options.seed,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": self.kit.desk.models.cores,
            "verbosity": -1,
        }
        callbacks: list[Any] = [
            lightgbm.early_stopping(options.patience * ROUNDS_PER_EPOCH, verbose=False),
            lambda state: trainer.progress(f"{trainer.title}: boosting", state.iteration / rounds),
        ]
        self.trees.copy_lightgbm(lightgbm.train(parameters, train, rounds, [valid], callbacks=callbacks))

    def chances(self, rows: Rows) -> np.ndarray:
        return softmax(self.trees.scores(self.features(rows)), axis=1)
