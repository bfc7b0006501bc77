import json
import re
import runpy

import jsonschema
import pytest
from support.cli import run_hipls
from support.paths import HIPLS, ROCM_PATH, ROOT

SCHEMA = json.loads((ROOT / "docs/hipls.schema.json").read_text())
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(ROOT / "tools/reference_pages.py")["pages"](HIPLS).items():
        assert path.read_text() == text, "run tools/reference_pages.py build/hipls"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme]


def test_the_schema_has_the_keys_that_hipls_reads(tmp_path):
    keys = re.search(r"#define KEYS(.*?)\n\n", (ROOT / "server/project/settings.c").read_text(), re.DOTALL)
    assert set(re.findall(r"\w+", keys[1])) == set(SCHEMA["properties"]) - {"$schema"}

    examples = {"rocmVersion": "6.4", "rocmPath": str(ROCM_PATH), "style": "rewrite", "cudaPath": "."}
    settings = {
        key: entry.get("default", examples.get(key, [] if "items" in entry else "."))
        for key, entry in SCHEMA["properties"].items()
    }
    jsonschema.validate(settings, SCHEMA)
    (tmp_path / ".hipls.json").write_text(json.dumps(settings))
    (tmp_path / "empty.cu").touch()
    assert run_hipls("check", tmp_path).stderr == b""
