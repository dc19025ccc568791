"""A second, closer look at doubtful regions."""

import numpy as np

from services.domain.analysis import Box
from services.domain.pages import Page, Word
from services.ocr import pictures
from services.ocr.detection import cut, rectangle
from services.ocr.recognition import CLOSE, read_line, text_of


def read_regions(data: bytes, media_type: str, page: Page, boxes: list[Box]) -> Page:
    picture = np.asarray(pictures.upright(data, media_type, page, pictures.READING_SIDE).convert("L"))
    scale = picture.shape[1] / page.width

    def again(word: Word) -> Word:
        x, y, pad = (word.x0 + word.x1) / 2 / page.width, (word.y0 + word.y1) / 2 / page.height, (word.y1 - word.y0) / 8
        if not word.ocr or not any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes):
            return word
        strip = cut(picture, rectangle(word.x0 - pad, word.y0 - pad, word.x1 + pad, word.y1 + pad) * np.float32(scale))
        return word._replace(rival=text_of(read_line(strip, CLOSE)).replace(" ", ""))

    return page.model_copy(update={"words": [again(word) for word in page.words]})
