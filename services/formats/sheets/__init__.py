"""Spreadsheets. A module for each format reads the cells, and `grid` lays them out as pages."""

from services.domain.analysis import Reason
from services.domain.pages import Content
from services.formats import pictures
from services.formats.sheets import exports, repairs, workings
from services.formats.sheets.cells import Sheet
from services.formats.sheets.grid import lay_out


def content_of(sheets: list[Sheet]) -> Content:
    findings: list[Reason] = []
    for sheet in sheets:
        workings.drop_struck_cells(sheet)
        workings.drop_template_credits(sheet)
        workings.hide_margin_notes(sheet)
        findings += repairs.repair(sheet)
        exports.drop_heading_of_pairs(sheet)
        exports.tabulate_pairs(sheet)
        findings += exports.unfold_rows(sheet)
    content = lay_out(workings.without_side_sheets(sheets))
    content.findings = list({finding.code: finding for finding in reversed(findings)}.values())
    return pictures.noted(content, [picture for sheet in sheets if not sheet.hidden for picture in sheet.pictures])
