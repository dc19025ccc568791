"""Spreadsheets. A module for each format reads the cells, and `grid` lays them out as pages."""

from services.domain.pages import Content
from services.formats.sheets.grid import Sheet, lay_out
from services.formats.sheets.records import unfold


def content_of(sheets: list[Sheet]) -> Content:
    findings = [finding for sheet in sheets for finding in unfold(sheet)]
    return lay_out(sheets).model_copy(update={"findings": findings[:1]})
