"""Where the book's files are."""

from pathlib import Path

from fastica_ref.datasets import eeg_path

ROOT = Path(__file__).resolve().parents[1]
BOOK = ROOT / "book"
BUILD = BOOK / "_build"
SITE = BUILD / "html"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
ASSIGNMENTS = sorted((ROOT / "notebooks" / "assignments").glob("*.ipynb"))
PAGES = sorted((BOOK / "pages").glob("*.md"))
FETCHES_DATA = "fetch_eeg()"  # a notebook with this call downloads a recording


def lacks_data(notebook: Path) -> str:
    """Say why running a notebook would start a download; return "" if it would not."""
    if FETCHES_DATA in notebook.read_text("utf-8") and not eeg_path().exists():
        return "needs the EEG recording: run make data, or set FASTICA_DATA to its folder"
    return ""
