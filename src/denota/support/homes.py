"""Where Denota keeps things for the user. DENOTA_HOME moves both folders."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made or fetched again."""
    home = os.environ.get("DENOTA_HOME")
    return Path(home) / "cache" if home else platformdirs.user_cache_path("denota", appauthor=False)


def data_folder() -> Path:
    """For what the user made."""
    home = os.environ.get("DENOTA_HOME")
    return Path(home) / "data" if home else platformdirs.user_data_path("denota", appauthor=False)


def installed_folder(name: str = "") -> Path:
    """Of the KB that `denota get` installed under this name, or with none, of them all."""
    return data_folder() / "kbs" / name
