import io
import json
from html import escape

import pytest

import readglass

CODE = """def retry(call, attempts=3):
    for n in range(attempts):
        try:
            return call()

        except OSError as error:
            log("failed: %s", error)    # then again
    raise __last__"""
LEFT = (
    "Each request carries the whole history of the conversation, so the same picture arrives "
    "many times and has to be turned into the same words on every turn of that conversation."
)
RIGHT = (
    "A reading is stored beside the original image, which lets the model ask about a region of "
    "that image long after the person who pasted the picture has moved on to other work."
)


def text_of(image):
    return readglass.read(image).text


@pytest.mark.parametrize("ratio", [1, 2])
def test_code_keeps_indentation_alignment_and_blank_lines(shoot, ratio):
    assert text_of(shoot(f"<pre>{escape(CODE)}</pre>", ratio=ratio)) == CODE


def test_quotes_before_and_commas_after_are_no_tilt(shoot):
    rows = [f'"id": "{n}9690{n}bb93fb",' for n in range(2, 8)]
    reading = readglass.read(shoot("<pre>" + "\n".join(rows) + "</pre>"))
    assert reading.text.splitlines() == rows
    assert reading.only_sure_text


def test_the_carets_under_an_error_keep_their_place(shoot):
    error = "    print(total(order) + 1)\n          ^^^^^^^^^^^^\nKeyError: 'tea'"
    assert text_of(shoot(f"<pre>{error}</pre>")) == error


def test_line_numbers_are_set_apart(shoot):
    numbers = "\n".join(map(str, range(96, 104)))
    image = shoot(
        f"<div class=row style='gap:18px'><pre style='color:#888;text-align:right'>{numbers}</pre>"
        f"<pre>{escape(CODE)}</pre></div>"
    )
    expected = [f"{n:>3} | {row}".rstrip() for n, row in enumerate(CODE.splitlines(), 96)]
    assert text_of(image).splitlines() == expected


def test_a_line_number_out_of_sequence_is_read_as_it_stands(shoot):
    numbers = [466, 467, 1042, 469, 470, 471, 472]
    image = shoot("<pre>" + "".join(f"{n:>4}  total += price\n" for n in numbers) + "</pre>")
    assert [int(row.split("|")[0]) for row in text_of(image).splitlines()] == numbers


def test_ligatures_are_read_as_typed(shoot):
    code = (
        "const same = (a, b) => a === b && a !== null;\nif (size >= 10 || size <= 2) next->run();"
    )
    image = shoot(f"<pre style=\"font-family:'JetBrains Mono'\">{escape(code)}</pre>", ratio=2)
    assert text_of(image) == code


def test_a_tree_keeps_its_branches(shoot):
    tree = "demo\n├── docs\n│   ├── guide.md\n│   └── index.md\n└── setup.py"
    assert text_of(shoot(f"<pre style='line-height:1.15'>{tree}</pre>", ratio=2)) == tree


@pytest.mark.parametrize("border", ["", "border:1px solid #999", "border-bottom:1px solid #ddd"])
def test_a_table_is_markdown(shoot, border):
    rows = [("Name", "Status", "Size"), ("api server", "Running", "12.5"), ("worker", "", "7")]
    rows += [("database", "Stopped", "1,024")]
    html = "".join("<tr>" + "".join(f"<td style='{border}'>{c}" for c in row) for row in rows)
    assert text_of(shoot(f"<table>{html}</table>")).splitlines() == [
        "| Name | Status | Size |",
        "| --- | --- | --- |",
        "| api server | Running | 12.5 |",
        "| worker |  | 7 |",
        "| database | Stopped | 1,024 |",
    ]


@pytest.mark.parametrize("font", ["Liberation Sans", "Inter"])
def test_a_lone_zero_in_a_column_of_figures_is_kept(shoot, font):
    rows = [("Host", "Errors"), ("alpha", "12"), ("beta", "0"), ("gamma", "7")]
    html = "".join(f"<tr><td>{name}<td>{count}" for name, count in rows)
    assert "| beta | 0 |" in text_of(shoot(f"<table style='font-family:{font}'>{html}</table>"))


@pytest.mark.parametrize("align", ["top", "middle"])
def test_a_wrapped_cell_stays_in_its_row(shoot, align):
    rows = [("Option", "Meaning"), ("timeout", "Seconds that the whole call may take to answer")]
    rows += [("cache", "Whether answers are kept"), ("model", "The name that the server knows")]
    html = "".join(f"<tr style='vertical-align:{align}'><td>{a}<td width=230>{b}" for a, b in rows)
    assert "| timeout | Seconds that the whole call may take to answer |" in text_of(
        shoot(f"<table>{html}</table>")
    )


def test_no_row_of_a_dense_table_is_skipped(shoot):
    cells = [[f"R{r}C{c}-{(r * 37 + c * 101) % 997}" for c in range(2, 8)] for r in range(21, 61)]
    style = "border:1px solid #888;padding:0 5px;font:12px/14px Liberation Sans"
    html = "".join("<tr>" + "".join(f"<td style='{style}'>{c}" for c in row) for row in cells)
    rows = text_of(shoot(f"<table>{html}</table>")).splitlines()
    assert [row.strip("| ").split(" | ") for row in rows[:1] + rows[2:]] == cells


def test_columns_come_one_after_the_other(shoot):
    image = shoot(f"<h2>Two columns</h2><div class=row><p>{LEFT}</p><p>{RIGHT}</p></div>")
    assert " ".join(text_of(image).split()) == f"Two columns {LEFT} {RIGHT}"


def test_panes_of_both_themes_come_one_after_the_other(shoot):
    image = shoot(
        "<div class=row style='gap:0'><div style='width:150px;line-height:27px'>Explorer<br>"
        "Search<br>Source control<br>Extensions</div><pre style='flex:1;padding:12px;"
        f"background:#1e1e1e;color:#ddd'>{escape(CODE)}</pre></div>"
    )
    assert text_of(image) == f"Explorer\nSearch\nSource control\nExtensions\n\n{CODE}"


def test_chat_bubbles_are_in_order(shoot):
    said = ["Are you there", "Yes, go ahead", "The build broke", "Which step", "The last one"]
    bubble = "width:fit-content;margin:9px 0 9px {};padding:7px 12px;border-radius:14px;{}"
    sides = [("0", "background:#eee"), ("auto", "background:#26e;color:#fff")]
    html = "".join(
        f"<div style='{bubble.format(*sides[n % 2])}'>{s}</div>" for n, s in enumerate(said)
    )
    assert [row.strip() for row in text_of(shoot(html)).splitlines() if row] == said


def test_a_round_corner_does_not_swallow_chinese_lines(shoot):
    said = "构建已完成，共生成三个安装包和一份报告。错误码 E6863 "
    said += "请输入有效的邮箱地址，我们会发送验证码。"
    style = "width:316px;padding:8px 12px;border-radius:14px;background:#2563eb;color:#fff"
    image = shoot(f"<div style='{style}'>{said}</div>", ratio=2)
    assert "".join(text_of(image).split()) == "".join(said.split())


def test_a_model_is_told_what_is_red_and_what_is_highlighted(shoot):
    reading = readglass.read(
        shoot(
            "<pre>collected 3 items\n<span style='color:#d00'>FAILED test_login</span>\n"
            "<div style='background:#ffe066'>skipped test_slow</div>passed test_home\ndone</pre>"
        )
    )
    marked = [row for row in reading.annotated.splitlines()[1:] if "⟨" in row]
    assert marked == ["FAILED test_login  ⟨red⟩", "skipped test_slow  ⟨highlighted⟩"]
    assert "⟨" not in reading.text


def test_a_long_page_is_read_whole_and_each_line_once(shoot):
    lines = [f"Entry number {n} of the report" for n in range(1000, 1750)]
    image = shoot(f"<div style='line-height:40px'>{'<br>'.join(lines)}</div>", width=1000)
    assert image.height > 30_000
    assert [line.text for line in readglass.read(image).lines] == lines


@pytest.mark.parametrize("font", ["DejaVu Sans Mono", "JetBrains Mono", "Liberation Mono"])
@pytest.mark.parametrize("size", [12, 13, 14])
def test_json_keeps_the_commas_at_the_ends_of_its_lines(shoot, font, size):
    text = json.dumps(
        {k: {"id": "9e7839cbee02", "ports": [53287], "ok": True} for k in "ab"}, indent=2
    )
    image = shoot(f"<pre style=\"font:{size}px/1.25 '{font}'\">{text}</pre>", ratio=2)
    assert readglass.read(image).text == text


def test_lone_figures_in_a_column_outlast_a_rough_jpeg(shoot):
    rows = "".join(f"<tr><td>Order {n}<td>{n * 7 % 10}" for n in range(20, 40))
    image = shoot(f"<table style='background:#1b1d22;color:#e6e6e6'>{rows}</table>", 300)
    image.save(jpeg := io.BytesIO(), "JPEG", quality=60)
    lone = [line.text for line in readglass.read(jpeg.getvalue()).lines if len(line.text) == 1]
    assert lone == [str(n * 7 % 10) for n in range(20, 40)]
