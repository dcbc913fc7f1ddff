"""Word lists in the formats that people and segmenters read, and reading such lists back."""

from taoci.export.corpus import Corpus
from taoci.export.destination import check_destination, write_file
from taoci.export.formats import FORMATS, Format, render
from taoci.export.tables import Page

__all__ = ["FORMATS", "Corpus", "Format", "Page", "check_destination", "render", "write_file"]
