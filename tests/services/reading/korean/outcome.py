from services import formats, reading
from services.domain.hints import Hints
from tests.typeset import reasons


class Reading:
    """What a file is read as, and why it would wait. `change` alters each word first."""

    def __init__(self, data, hints=None, change=None):
        content = formats.extract(data, formats.admit(data, "document"))
        if change:
            content.pages[0].words = [change(word) for word in content.pages[0].words]
        self.analysis = reading.read(content, hints or Hints())
        self.type = self.analysis.document_type
        self.values = {name: field.value for name, field in self.analysis.fields.items()}
        self.items = [(row.description, row.quantity, row.unit_price, row.amount) for row in self.analysis.line_items]
        self.reasons = reasons(self.analysis)

    def pick(self, expected):
        return {name: self.values.get(name) for name in expected}
