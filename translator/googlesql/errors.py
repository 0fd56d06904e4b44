"""The errors that end a statement. Their text reaches the user."""


class SqlError(Exception):
    """A statement failed, for one of the reasons of docs/translator.md."""

    def __init__(self, message: str, reason: str = "invalidQuery") -> None:
        super().__init__(message)
        self.message = message
        self.reason = reason
        self.place: int | None = None

    def locate(self, place: int | None) -> None:
        """Says where in the job's text it arose, unless something within that has said so."""
        if self.place is None:
            self.place = place


def position(text: str, place: int) -> str:
    """As BigQuery ends a message."""
    line = text.count("\n", 0, place) + 1
    column = place - text.rfind("\n", 0, place)
    return f"at [{line}:{column}]"


def unsupported(what: str) -> SqlError:
    """The refusal of something that GoogleSQL has and Tarn does not."""
    return SqlError(f"Tarn does not support {what}")
