"""Uses the pages of `compare --format=html` in headless Chromium, as a reader would."""

import html
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

TOOLS = """
const seen = {};
const one = selector => document.querySelector(selector);
const visible = selector => [...document.querySelectorAll(selector)].filter(e => e.offsetHeight);
const texts = selector => visible(selector).map(element => element.textContent);
const rows = () => visible('tr.item').map(row => row.dataset.name + ' ' + row.cells[0].textContent);
const set = (selector, value, event) => {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(event));
};
const search = words => set('#search', words, 'input');
const goBack = () => new Promise(done => {
  addEventListener('hashchange', done, {once: true});
  history.back();
});
"""

RULES = """
seen.at_first = rows();
one('#only').click();
seen.all = rows();
for (const words of ['fmul', '<2 x f16>', 'vop3p', 'G_NONE']) {
  search(words);
  seen[words] = rows();
}
seen.why_empty = texts('#empty');
search('G_LOAD s64');
const cell = visible('tr.item button').at(-1);
cell.click();
seen.rule = one('#rule').innerText;
seen.address = location.hash;
seen.rows = rows();
seen.is_covered = cell.getBoundingClientRect().bottom > one('#rule').getBoundingClientRect().top;
seen.names_in_view = visible('th').every(name => name.getBoundingClientRect().top >= 0);
search('G_ADD');
seen.stale = texts('#rule');
await goBack();
seen.back = [one('#search').value, one('#only').checked, rows()];
"""

CODE = """
seen.headings = texts('.item:not(.gave-up) th');
seen.removed = texts('.item:not(.gave-up) .removed');
seen.added = texts('.item:not(.gave-up) .added');
seen.fits = document.documentElement.scrollWidth <= innerWidth;
seen.failures = texts('#failures');
set('#left', 'vi', 'change');
set('#right', 'gfx9', 'change');
one('#back').click();
one('#back').click();
seen.chosen = texts('.item:not(.gave-up) th');
visible('.diff button').find(button => button.textContent.includes('(s16) = G_FMUL')).click();
seen.rule = one('#rule').innerText;
seen.address = location.hash;
"""

FUNCTIONS = """
---
name: '</script><b>product'
body: |
  bb.0:
    %0:_(<2 x s16>) = COPY $vgpr0
    %1:_(<2 x s16>) = G_FMUL %0, %0
    $vgpr0 = COPY %1
...
---
name: stuck
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s32) = G_FTAN %0
    $vgpr0 = COPY %1
...
"""


def compare(folder: str, *arguments: str) -> str:
    page = subprocess.run(["mirlab", "compare", "--format=html", *arguments], text=True, cwd=folder,
                          capture_output=True, check=False).stdout
    assert not re.search(r"(src|href)=|url\(", page), "the page must need no other file"
    return page


def visit(folder: str, page: str, steps: str, address: str = "",
          options: Sequence[str] = ()) -> Any:
    """Gives what the steps put into `seen`."""
    reader = (f"<script>addEventListener('load', () => setTimeout(async () => {{{TOOLS}{steps}"
              "document.body.innerHTML = '<output></output>';"
              "one('output').textContent = JSON.stringify(seen);}));</script>")
    path = Path(folder, "page.html")
    path.write_text(page.replace("</body>", reader + "</body>"))
    # Chromium does not start as root with its sandbox.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    result = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--window-size=1280,600", "--virtual-time-budget=60000", *options,
         f"--user-data-dir={folder}/profile", *as_root, "--dump-dom", path.as_uri() + address],
        text=True, capture_output=True, check=True, timeout=240).stdout
    report = re.search("<body[^>]*><output>(.*)</output>", result)
    assert report, "the page's script failed"
    return json.loads(html.unescape(report[1]))


def check_rules(folder: str) -> None:
    page = compare(folder, "G_ADD", "G_FMUL", "G_LOAD")
    seen = visit(folder, page, RULES)
    assert "G_FMUL s16" in seen["at_first"] and "G_ADD s32" not in seen["at_first"]
    assert "G_FMUL v4s16" in seen["at_first"], "one action may end as different code"
    assert any(row.startswith("G_LOAD s96,p1") for row in seen["at_first"])
    assert "G_ADD s32" in seen["all"]
    assert seen["fmul"] == [row for row in seen["all"] if row.startswith("G_FMUL")]
    assert "G_FMUL v2s16" in seen["<2 x f16>"] and "G_FMUL s16" not in seen["<2 x f16>"]
    assert "G_FMUL v2s16" in seen["vop3p"] and "G_FMUL s16" not in seen["vop3p"]
    assert seen["G_NONE"] == [] and "Nothing matches" in seen["why_empty"][0]
    assert re.match(r"G_LOAD .*, on gfx9\nmemory\.rules:\d+: ", seen["rule"]), seen["rule"]
    assert not seen["is_covered"] and seen["names_in_view"] and seen["stale"] == []
    assert seen["back"] == ["", True, seen["at_first"]]

    again = visit(folder, page, "seen.view = [rows(), one('#rule').innerText];"
                  "seen.paper = getComputedStyle(document.body).backgroundColor;",
                  seen["address"], ["--force-dark-mode"])
    assert again["view"] == [seen["rows"], seen["rule"]]
    assert again["paper"] != "rgb(255, 255, 255)"

    alone = visit(folder, compare(folder, "-mcpu=vi", "G_ADD"),
                  "seen.view = [rows(), texts('#empty')];")
    assert "G_ADD s32" in alone["view"][0] and "one GPU" in alone["view"][1][0]


def check_code(folder: str) -> None:
    Path(folder, "good.mir").write_text(FUNCTIONS)
    Path(folder, "bad.mir").write_text(FUNCTIONS.replace("G_FMUL", "G_FMULL"))
    page = compare(folder, "--stop-after=instruction-select", "good.mir", "bad.mir")
    seen = visit(folder, page, CODE)
    assert seen["headings"] == ["si, after instruction-select", "vi, after instruction-select"]
    assert any("V_MUL_F32" in line for line in seen["removed"])
    assert any("V_MUL_F16" in line for line in seen["added"])
    assert not any("V_OR_B32" in line for line in seen["added"]), "only its registers differ"
    assert seen["fits"]
    assert seen["failures"] == ["A pass gave up on stuck. bad.mir could not be compared."]
    assert seen["chosen"] == ["vi, after legalizer", "gfx9, after legalizer"]
    assert re.search(r"legalizer, float\.rules:\d+: fewer to s16", seen["rule"]), seen["rule"]
    again = visit(folder, page, "seen.rule = one('#rule').innerText;", seen["address"])
    assert again["rule"] == seen["rule"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        check_rules(scratch)
        check_code(scratch)
