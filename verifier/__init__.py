"""The models behind Factcheck Desk, as a plain library."""

import os

# Each library reads its switch once, when it is imported. ONNX Runtime reports home unless told not to.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Work is already spread over the cores, one task to each.
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
