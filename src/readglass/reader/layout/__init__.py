"""Puts phrases in the order and shape in which a model should read them."""

from readglass.reader.blocks import Block
from readglass.reader.layout.code import code_blocks
from readglass.reader.layout.panes import split
from readglass.reader.layout.prose import flow_blocks, is_furniture
from readglass.reader.layout.rows import Sheet, is_mono, usual_height
from readglass.reader.layout.tables import table_blocks
from readglass.reader.line import Line
from readglass.reader.phrase import Phrase
from readglass.reader.rules import Rules


def lay_out(phrases: list[Phrase], rules: Rules) -> tuple[list[Line], list[Block]]:
    """The lines in reading order, and the blocks that refer to them."""
    sheet = Sheet()
    blocks: list[Block] = []
    worded = [phrase for phrase in phrases if phrase.sure_letters] or phrases
    height = usual_height(worded) if worded else 0
    for pane in split([p for p in phrases if not is_furniture(p, height)], rules):
        if is_mono(pane.phrases) and not pane.is_ruled:
            blocks += code_blocks(pane.phrases, sheet)
        elif pane.gaps:
            blocks += table_blocks(pane.phrases, pane.gaps, sheet)
        else:
            blocks += flow_blocks(pane.phrases, sheet)
    return sheet.lines, [block for block in blocks if block.lines]
