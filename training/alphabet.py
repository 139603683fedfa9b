"""The recogniser's classes."""

import string

BLANK = "\0"
ICON = "\ufffc"  # Ink that is no text.
FOREIGN = "\ufffd"  # Text, but not in this alphabet.

ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýßœąćęłńśźżčďěňřšťůžğışőűășț"
CAPITALS = "ÀÁÂÃÄÅÆÇÈÉÊÍÎÑÓÔÕÖØÚÜŁŚŻČŘŠŽİŞ"
SYMBOLS = "‘’“”–—…•·°±×÷©®™€£¥§«»¿¡µ²³½→←↑↓✓✗≤≥≠≈❯➜›⌘"
BOX_DRAWING = "─│┌┐└┘├┤┬┴┼╭╮╰╯█"
ASCII = " " + string.ascii_letters + string.digits + string.punctuation
TEXT = ASCII + ACCENTED + CAPITALS + SYMBOLS + BOX_DRAWING

CLASSES = BLANK + ICON + FOREIGN + TEXT
INDEX = {character: index for index, character in enumerate(CLASSES)}
