"""Documents with known answers: a labelled folder, or what a workspace's reviewers have approved."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from services.db.pool import Queries
from services.domain.analysis import Analysis, LineItem
from services.errors import Invalid, describe
from services.files import Files

Accepted = str | list[str] | None
"""The right value, any of several, or None for a field that must stay empty."""


class Case(BaseModel):
    name: str
    path: Path
    fields: dict[str, Accepted]
    """A field that is absent is not scored."""
    line_items: list[LineItem] | None = None
    must_review: bool = False
    """Something is wrong with the document itself, so saving it unattended is a wrong save."""


def labelled_cases(folder: Path) -> list[Case]:
    labels = folder / "labels.jsonl"
    if not labels.is_file():
        raise Invalid("no_labels", f"{folder} must hold labels.jsonl, and the documents under files/.")
    cases = []
    for number, line in enumerate(labels.read_bytes().splitlines(), 1):
        try:
            cases += [_case(folder, line)] if line.strip() else []
        except ValueError as error:
            problem = describe(error.errors()) if isinstance(error, ValidationError) else error
            raise Invalid("invalid_label", f"{labels}, line {number}: {problem}.") from error
    if not cases:
        raise Invalid("no_labels", f"{labels} holds no label.")
    return cases


def _case(folder: Path, line: bytes) -> Case:
    match json.loads(line, parse_float=str, parse_int=str):
        case {"file": str(name), "fields": dict(fields), **rest}:
            path, items = folder / "files" / name, fields.pop("line_items", None)
            if not path.is_file():
                raise ValueError(f"there is no file {path}")
            return Case(
                name=name, path=path, fields=fields, line_items=items, must_review=rest.get("must_review", False)
            )
    raise ValueError('a label looks like {"file": "a.pdf", "fields": {"total": "119.00"}}')


async def reviewed_cases(db: Queries, files: Files, workspace: str, limit: int, folder: Path) -> list[Case]:
    """The newest documents that were saved as a person approved them, with copies of their files in `folder`."""
    rows = await db.all(
        """SELECT d.id, d.filename, a.analysis, ARRAY(
                      SELECT change ->> 'field' FROM decisions, jsonb_array_elements(changes) change
                      WHERE document_id = d.id AND change ->> 'after' IS NULL) AS cleared
           FROM documents d JOIN analyses a ON (a.document_id, a.version) = (d.id, d.saved_version)
           WHERE d.workspace = %(workspace)s AND d.status NOT IN ('rejected', 'cancelled') AND EXISTS (
               SELECT FROM decisions WHERE (document_id, version, decision) = (d.id, d.saved_version, 'approve'))
           ORDER BY d.seq DESC LIMIT %(limit)s""",
        workspace=workspace,
        limit=limit,
    )
    cases = []
    for row in reversed(rows):
        approved = Analysis.model_validate(row["analysis"])
        path = folder / f"{row['id']}{Path(row['filename']).suffix[:10]}"
        path.write_bytes(await files.get(row["id"]))
        fields = {**dict.fromkeys(row["cleared"]), **approved.values()}
        cases.append(Case(name=row["filename"], path=path, fields=fields, line_items=approved.line_items))
    return cases
