"""Every tool that the server offers. A new one is a function in this folder and a line here."""

from tools_server.tools import lookup, outside, reading, writing

TOOLS = {
    tool.name: tool
    for tool in (
        lookup.get_document,
        lookup.search_documents,
        lookup.get_analysis,
        lookup.read_page,
        reading.extract_document_content,
        reading.run_ocr,
        reading.analyze_document,
        reading.validate_analysis,
        writing.save_analysis,
        writing.update_document,
        writing.request_human_review,
        outside.create_erp_record,
        outside.send_notification,
    )
}
