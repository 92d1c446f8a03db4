"""The kind of trouble with a table that its reader can settle without changing it."""


class Doubt(ValueError):
    """The message ends with the option of `read_table` that would settle the matter.

    A step that looks at one column returns its doubt, so that all of them can be told at once.
    """


Caution = str | Doubt  # said beside a result, without stopping it
