"""What is kept about a row of the sheet beside its marks, in ``autograded``."""

from dataclasses import asdict, dataclass, field, fields

from ..course.folder import Course, read_json, write_json
from ..intake import platforms
from ..intake.names import Owner, identifier


@dataclass
class Record:
    student: str  # the row's name
    number: str = ""  # the learning platform's
    name: str = ""  # as the files give it, if that is not the row's
    language: str = "en"
    upload: str = ""  # the newest file, as it was exported
    digest: str = ""  # of the newest files
    superseded: list[str] = field(default_factory=list)  # the digests of earlier ones
    refusal: str = "not graded yet"  # why the newest files were not run, if they were not
    reason: str = ""
    file: str = ""  # the notebook that was run; empty if none ever was
    tests: str = ""  # a digest of the tests that it was run with
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on that run
    history: list[str] = field(default_factory=list)  # notes that outlast a run
    answers: dict[str, str] = field(default_factory=dict)  # a digest for each part
    points: dict[str, float | None] = field(default_factory=dict)  # as last reported
    removed: bool = False  # the record stays, so that an old export cannot bring the row back
    into: str = ""  # the row that it was merged into

    @property
    def id(self) -> str:
        """The student's name in nbgrader, and in the course's folders."""
        return identifier(self.student)

    @property
    def label(self) -> platforms.Label:
        return label(self.upload, self.number)

    def may_be(self, owner: Owner) -> bool:
        if self.number and owner.number:
            return self.number == owner.number
        return owner.name.casefold() in map(str.casefold, (self.name, self.student, self.id))

    def save(self, course: Course, assignment: str) -> None:
        write_json(course.student_file("autograded", self.id, assignment, ".json"), asdict(self))


def label(path: str, number: str) -> platforms.Label:
    labels = (platforms.read(path, platform) for platform in platforms.PATTERNS)
    return next((found for found in labels if found and found.id == number), platforms.Label())


def load_records(course: Course, assignment: str) -> list[Record]:
    paths = (course.root / "autograded").glob(f"*/{assignment}/{assignment}.json")
    known = {item.name for item in fields(Record)}
    records = [Record(**{k: v for k, v in read_json(p).items() if k in known}) for p in paths]
    return sorted(records, key=lambda record: record.student.casefold())
