"""Where the book's files are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BOOK = ROOT / "book"
BUILD = BOOK / "_build"
SITE = BUILD / "html"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
ASSIGNMENTS = sorted((ROOT / "notebooks" / "assignments").glob("*.ipynb"))
PAGES = sorted((BOOK / "pages").glob("*.md"))
LANGUAGES = ("en", "zh")
