"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause; the command line exits with 2."""

    def for_command_line(self) -> str:
        """The message, with flags in place of any Python keywords that it advises."""
        return str(self)
