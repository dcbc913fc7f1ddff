"""A file whose name tells no format: plain text or the markup given, unless its start shows another format."""

import re

from taoci.reading import formats
from taoci.reading.fields import name_fields
from taoci.reading.formats import Content, chat, csv, json, kanripo
from taoci.reading.inputs import STDIN
from taoci.reading.opened import OpenFile

_CELL_BOUNDARY = re.compile("[,\t;|]")


def read(file: OpenFile) -> Content:
    read_as = file.options.read_as
    if (read_as != "text" or file.options.fields) and json.looks_like_json(file.head):
        return json.read(file)
    if file.options.fields and file.head:
        if _starts_with_header(file):
            return csv.read(file)
        if file.input.name == STDIN:
            fields = name_fields(file.options.fields)
            file.notices.append(f"Standard input names no field {fields}, so all of it is read.")
    if read_as in ("html", "markdown"):
        return formats.read(read_as, file)
    if not read_as and file.options.version > 1 and not file.options.line_by_line:
        if kanripo.looks_like_kanripo(file.head):
            return kanripo.read(file)
        if style := chat.header_style(file.head):
            return chat.read(file, style)
    return file.texts()


def _starts_with_header(file: OpenFile) -> bool:
    """Finds the table in a pipe, or in the .txt that a spreadsheet saves."""
    cells = [cell.strip(' "') for cell in _CELL_BOUNDARY.split(file.head[:4096].partition("\n")[0])]
    if file.input.name == STDIN:
        return any(field in cells or field.isdigit() for field in file.options.fields)
    return len(cells) > 1 and any(field in cells and not field.isdigit() for field in file.options.fields)
