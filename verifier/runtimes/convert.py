"""Converts a network for the CPU runtime. Run as a process, so that torch's memory is given back."""

import gc
import sys
from pathlib import Path
from typing import cast

import numpy as np
import onnx
import onnxruntime
import torch

from verifier.runtimes import Kind
from verifier.runtimes.definitions import define
from verifier.runtimes.quantise import quantise
from verifier.runtimes.shortcuts import take_shortcuts
from verifier.store import first_line

LARGE_VOCABULARY = 10_000


def convert(kind: Kind, folder: Path, target: Path) -> None:
    scratch = target.parent
    vocabularies = _export(kind, folder, scratch / "exported.onnx")
    gc.collect()
    _fold_constants(scratch / "exported.onnx", scratch / "folded.onnx")
    model = onnx.load(scratch / "folded.onnx")
    quantise(model, vocabularies)
    # Weights in a file of their own are mapped, so only the rows of a vocabulary in use take memory.
    onnx.save(model, target / "network.onnx", save_as_external_data=True, location="weights.data")


def _export(kind: Kind, folder: Path, path: Path) -> dict[str, np.ndarray]:
    definition = define(kind, folder)
    vocabularies = _take_vocabularies(definition.module)
    take_shortcuts(definition.module)
    with torch.no_grad():
        torch.onnx.export(
            definition.module,
            tuple(definition.example.values()),
            str(path),
            input_names=list(definition.example),
            dynamic_axes={name: {1: "length"} for name in definition.example if definition.any_length},
            opset_version=20,
            dynamo=False,
        )
    return vocabularies


def _take_vocabularies(module: torch.nn.Module) -> dict[str, np.ndarray]:
    """Leave only a stub of each large embedding table, which exporting would copy several times over."""
    tables = {}
    for name, layer in module.named_modules():
        if isinstance(layer, torch.nn.Embedding) and layer.num_embeddings > LARGE_VOCABULARY:
            tables[f"{name}.weight"] = layer.weight.detach().half().numpy()
            layer.weight, layer.padding_idx = torch.nn.Parameter(layer.weight[:100].clone()), None
    return tables


def _fold_constants(source: Path, target: Path) -> None:
    options = onnxruntime.SessionOptions()
    # The higher levels would tie the file to this processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "folded.data")
    options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


if __name__ == "__main__":
    try:
        convert(cast(Kind, sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]))
    except Exception as error:
        sys.exit(f"\n{first_line(error)}")
