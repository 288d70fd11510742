"""Read the files that the command line is given.

A file gives the result that its clean version would, or a ``ValueError`` that names the cause and
the option that settles it. Whatever is left out on the way is reported.
"""
