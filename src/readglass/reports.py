"""An inquiry's findings, put into words for a main model."""

from dataclasses import replace

from readglass import wording
from readglass.inquiry import SHRUNK, Inquiry
from readglass.results import Answer, Note

_TEXT_BESIDE_AN_ANSWER = 3000


async def note_on(inquiry: Inquiry, image_id: str, focus: str, problem: str | None) -> Note:
    """The note for a pasted image. With a `problem`, no vision model is asked."""
    settings = inquiry.settings
    tools = settings.mode != "auto"
    sights = (sight,) = await inquiry.sights()
    reading = wording.reading_of(sight, image_id, settings.max_text_chars, tools=tools)
    width, height = sight.picture.image.size
    note = Note(id=image_id, text=reading, width=width, height=height, masked=sight.masked)

    wanted = {"always": True, "never": False, "auto": not sight.reading.only_sure_text}
    if problem or not wanted[settings.describe]:
        rest = wording.text_only(sights, problem, tools=tools)
        return replace(note, text=f"{reading}\n{rest}", cause=problem, retry=bool(problem))

    answer = await inquiry.answer("", focus)
    if answer.model is None:
        return replace(
            note,
            text=f"{reading}\n{wording.text_only(sights, answer.cause, tools=tools)}",
            cause=None if answer.complete else answer.cause,
            retry=inquiry.worth_retrying,
        )
    description = wording.answer_of(answer, f"Image {image_id} as described")
    more = "\nview_image with this id and a question can tell more." if tools else ""
    return replace(
        note,
        text=f"{reading}\n{description}{more}",
        model=answer.model,
        masked=answer.masked,
        cause=answer.cause,
        description=description,
    )


async def view_of(inquiry: Inquiry, question: str) -> tuple[str, Answer]:
    """The result of `view_image`: the exact text, with a description or the question's answer."""
    settings = inquiry.settings
    answer = await inquiry.answer(question)
    sights = await inquiry.sights()
    limit = settings.max_text_chars // len(sights)
    if answer.model and question.strip():
        limit = min(limit, _TEXT_BESIDE_AN_ANSWER)
    parts = [wording.reading_of(sight, sight.picture.name, limit, tools=True) for sight in sights]
    if answer.model is None:
        parts.append(wording.text_only(sights, answer.cause, tools=True))
    else:
        parts.append(wording.answer_of(answer, "Answered" if question.strip() else "Described"))
        parts += [note for note in answer.notes if note == SHRUNK]
    return "\n".join(parts), answer
