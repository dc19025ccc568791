"""Document name codes, from UN/EDIFACT list 1001, and the type that each stands for."""

CREDIT_NOTES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532")
INVOICES = (
    *("71", "80", "82", "84", "102", "130", "202", "203", "204", "211", "218", "219", "295", "326", "331", "380"),
    *("382", "383", "384", "385", "386", "387", "388", "389", "390", "393", "394", "395", "456", "457", "471", "472"),
    *("473", "500", "501", "527", "553", "575", "623", "633", "751", "780", "817", "870", "875", "876", "877", "935"),
    *("01", "SalesInvoice"),  # UBL leaves the list open
)
OTHERS = {"325": "quote", "310": "quote", "220": "purchase_order", "270": "delivery_note", "493": "statement"}

TYPES = dict.fromkeys(INVOICES, "invoice") | dict.fromkeys(CREDIT_NOTES, "credit_note") | OTHERS
