"""Works the filters of `compare --format=html` in headless Chromium."""

import html
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

USER = """<script>
const seen = {};
const shown = () => [...document.querySelectorAll('tr.item')].filter(row => row.offsetHeight > 0)
    .map(row => row.dataset.name + ' ' + row.cells[0].textContent);
seen.at_first = shown();
document.querySelector('#only').click();
seen.all = shown();
document.querySelector('#search').value = 'fmul';
document.querySelector('#search').dispatchEvent(new Event('input'));
seen.searched = shown();
seen.headings = [...document.querySelectorAll('h2')].filter(heading => heading.offsetHeight > 0)
    .map(heading => heading.textContent);
const cell = document.querySelector('.item:not([hidden]) .widen');
cell.click();
seen.rule = document.querySelector('#rule').innerText;
seen.colours = [cell, document.querySelector('.legal')]
    .map(button => getComputedStyle(button).backgroundColor);
document.body.innerHTML = '<output></output>';
document.querySelector('output').textContent = JSON.stringify(seen);
</script>"""


def render(page: str) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "page.html")
        path.write_text(page)
        # Chromium does not start as root with its sandbox.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        return subprocess.run(
            ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             f"--user-data-dir={folder}/profile", *as_root, "--dump-dom", path.as_uri()],
            text=True, capture_output=True, check=True, timeout=120).stdout


def main() -> None:
    page = subprocess.run(["mirlab", "compare", "--format=html", "G_ADD", "G_FMUL"], text=True,
                          capture_output=True, check=True).stdout
    assert not re.search(r"(src|href)=|url\(", page), "the page must need no other file"
    report = re.search("<output>(.*)</output>", render(page.replace("</body>", USER + "</body>")))
    assert report, "the page's script failed"
    seen = json.loads(html.unescape(report[1]))

    assert "G_FMUL s16" in seen["at_first"] and "G_ADD s32" not in seen["at_first"], seen
    assert "G_ADD s32" in seen["all"], seen
    assert seen["searched"] == [row for row in seen["all"] if row.startswith("G_FMUL")], seen
    assert seen["headings"] == ["G_FMUL"], seen
    assert re.fullmatch(r"float\.rules:\d+: clamp value .*", seen["rule"]), seen
    assert seen["colours"][0] != seen["colours"][1], seen


if __name__ == "__main__":
    main()
