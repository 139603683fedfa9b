"""Driving dsh's page in Chromium, as a person would."""

import base64
import re
import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

COMPOSER = "[data-composer-input]"

expect.set_options(timeout=30_000)


@contextmanager
def signed_in_page(dsh, desktop, **options):
    """In a window on `desktop`, so that a test can use a real mouse."""
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=offline, headless=False, env=desktop
        ) as browser,
    ):
        permissions = ["clipboard-read", "clipboard-write"]
        page = browser.new_context(locale="en-US", permissions=permissions, **options).new_page()
        page.goto(dsh.sign_in_url)
        button(page, "Continue").click()  # dsh's notice on first use.
        yield page


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def new_text_only_chat(page):
    button(page, "New session").first.click()
    expect(page.locator("[data-turn-tail]")).to_have_count(0)
    model = button(page, re.compile("^Select model"))
    if "V4-Pro" not in model.inner_text():
        model.click()
        page.get_by_role("menuitem", name=re.compile("^Model")).click()
        page.get_by_role("menuitemradio", name="DeepSeek-V4-Pro").click()
    expect(model).to_contain_text("V4-Pro")


def drafts(page):
    return page.get_by_role("group", name="Pending attachments").locator("img")


def paste(page, path):
    """Ctrl+V, through the browser's clipboard."""
    before = drafts(page).count()
    page.evaluate(
        """encoded => {
          const bytes = Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))
          const item = new ClipboardItem({ 'image/png': new Blob([bytes], { type: 'image/png' }) })
          return navigator.clipboard.write([item])
        }""",
        base64.b64encode(path.read_bytes()).decode(),
    )
    page.locator(COMPOSER).press("ControlOrMeta+V")
    expect(drafts(page)).to_have_count(before + 1)


def drag_to_composer(element, desktop):
    """With the X server's mouse, since Playwright's loses the dragged file."""
    centre = """element => {
      const { x, y, width, height } = element.getBoundingClientRect()
      const top = screenY + outerHeight - innerHeight
      return [screenX + x + width / 2, top + y + height / 2].map(Math.round)
    }"""
    (x, y), (to_x, to_y) = element.evaluate(centre), element.page.locator(COMPOSER).evaluate(centre)
    steps = [f"mousemove {x} {y}", "mousedown 1", f"mousemove {x - 10} {y + 10}"]
    steps += [f"mousemove {to_x + shift} {to_y}" for shift in (20, 10, 0)] + ["mouseup 1"]
    script = " sleep 0.2 ".join([*steps, "mousemove 0 0"])
    subprocess.run(["xdotool", *script.split()], env=desktop, check=True)


def submit(page, text):
    page.locator(COMPOSER).focus()
    page.keyboard.insert_text(text)
    button(page, "Send message").click()


def await_turns(page, count):
    expect(page.locator("[data-turn-tail]")).to_have_count(count)


def open_call(page, title):
    button(page, re.compile("^Completed in")).click()
    button(page, "Called tools").click()
    call = page.locator("[data-readglass=call]")
    button(call, re.compile(f"^{title}")).click()
    return call


def open_card(page):
    button(page, "Plugins").click()
    button(page, "View readglass").click()
    card = page.locator("[data-readglass=card]")
    expect(card.get_by_label("Mode", exact=True)).to_be_visible()
    return card


def switch_look(page, *, chinese_and_dark):
    """Through dsh's own settings dialog."""
    if chinese_and_dark:
        steps = ("Account menu", "Settings", "Dark", "English", "中文")
    else:
        steps = ("账号菜单", "设置", "浅色", "中文", "English")
    menu, settings, theme, language, choice = steps
    button(page, menu).click()
    page.get_by_role("menuitem", name=settings).click()
    button(page, theme).click()
    button(page, language).click()
    page.get_by_role("menuitem", name=choice).click()
    expect(page.locator("html")).to_have_attribute(
        "lang", re.compile("zh" if chinese_and_dark else "en")
    )
    page.keyboard.press("Escape")
