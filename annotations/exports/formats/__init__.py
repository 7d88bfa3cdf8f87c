"""The export formats. Each is a module with `write(rows, folder, options)`, loaded when it is used."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Format:
    module: str
    title: str
    purpose: str
    main_file: str = ""  # The one that holds the rows, if it can stand outside a ZIP or folder.
    is_table: bool = False  # Whether it is of use without its images.


FORMATS = {
    "factify": Format("factify", "Factify", "A ZIP with Factify’s columns and the images, for training."),
    "huggingface": Format(
        "huggingface", "Hugging Face dataset", "Train, validation and test splits, with a card and checksums."
    ),
    "xlsx": Format("excel", "Excel", "Every column, to read and sort.", "checks.xlsx", True),
    "csv": Format("delimited", "CSV", "Every column, safe to open in a spreadsheet.", "checks.csv", True),
    "jsonl": Format(
        "json_lines", "JSON Lines", "Every column, with the text exact, for scripts.", "checks.jsonl", True
    ),
    "label-studio": Format(
        "label_studio", "Label Studio", "Tasks, with their labelling config.", "tasks.json"
    ),
}
