"""The two ways in which a request fails. Their messages are written for the user and shown as they are."""


class InputError(ValueError):
    """A file, argument or value is wrong. The message names where, the cause and the valid choices."""


class Refusal(Exception):
    """The request is well formed, but the arm cannot do it. The message says why."""
