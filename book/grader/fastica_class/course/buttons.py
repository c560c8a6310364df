"""Switch off the three buttons of nbgrader's interface that would undo this package's care.

nbgrader builds a converter's exporter before it touches a file, so an exporter that refuses to
be built stops the converter. (An error in one of its hooks would only be logged.)
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException

from .folder import Course

CONFIG = """
# Written by fastica-class, which puts these lines back at the end if they go missing.
c = get_config()
c.Autograde.exporter_class = "fastica_class.course.buttons.Autograde"
c.GenerateAssignment.exporter_class = "fastica_class.course.buttons.Generate"
c.GenerateFeedback.exporter_class = "fastica_class.course.buttons.Feedback"
"""
TEMPLATES = """
import os  # the marking page fetches nothing from outside
c.HTMLExporter.template_file = os.path.join(os.path.dirname(__file__), "marking.html.j2")
"""
ANSWERS_STYLE = Path(__file__).with_name("answers.css")  # feedback has it too


def switch_off(course: Course) -> None:
    """Add the refusals to the course's configuration, after the instructor's own settings."""
    path = course.root / "nbgrader_config.py"
    text = path.read_text("utf-8-sig") if path.exists() else ""
    if missing := "".join(lines for lines in (CONFIG, TEMPLATES) if lines.strip() not in text):
        course.publish(path, (text + missing).lstrip().encode())
    template = Path(__file__).with_name("marking.html.j2")
    page = template.read_bytes().replace(b"/* answers.css */", ANSWERS_STYLE.read_bytes())
    course.publish(course.root / template.name, page)


class Refusal(Exporter):
    reason = ""

    def __init__(self, **options: Any) -> None:
        options["parent"].log.error(self.reason)
        raise NbGraderException(self.reason)


class Autograde(Refusal):
    reason = "This would run students' code without isolation. Use: fastica-class grade"


class Generate(Refusal):
    reason = "This would drop the wheel and the translation. Use: fastica-class release"


class Feedback(Refusal):
    reason = "This would replace the offline feedback pages. Use: fastica-class report"
