"""Files and folders to documents: text, with its headings, lists, tables, code and pages marked."""

from quoth.documents.folders import walk
from quoth.documents.formats import parse_bytes, read_file
from quoth.documents.plain import parse_text

PARSER_VERSION = 6
"""Part of the parse cache's key. Raise it whenever a file would be parsed differently."""

__all__ = ["PARSER_VERSION", "parse_bytes", "parse_text", "read_file", "walk"]
