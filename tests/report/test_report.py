"""`hipls report` in its four forms, and SARIF."""

import csv
import io
import json
import os
import re
import shutil
from unittest.mock import ANY
from urllib.parse import unquote_to_bytes

import jsonschema
import pytest
from cli.trees import BLOCKED, CUDA, snapshot
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from support.cli import check, run_hipls, write_tree
from support.lsp_client import apply_edits
from support.lsp_samples import NEEDS_SUPPORT
from support.paths import TOOLS

ATTACK = '</script></pre><img src=x onerror="window.ran=1"><script>window.ran=1</script>&amp; $'
ODD_NAMES = ["=1+1.cu", "@SUM(1).cu", "+a.cu", "-a.cu", '"><img src=x onerror=window.ran=1>.cu', "a,b\nc.cu"]
FILES = {
    "src/plain.cu": CUDA,
    "src/blocked.cu": BLOCKED + "void again() { cudaVDPAUGetDevice(0, 0, 0); }\n",
    "math/blas.cu": "#include <cuda_runtime.h>\n#include <cublas_v2.h>\ncublasHandle_t handle;\n",
    "math/arch.cu": (
        "#include <hip/hip_runtime.h>\n__global__ void k(int *n) {\n"
        "#if __CUDA_ARCH__ >= 900\n  *n = 1;\n#endif\n  n[1] = 0; }\n"
    ),
    "host.c": "int n;\n",
    "third_party/cub/cub.cuh": CUDA,
    "third_party/rng/rng.cu": BLOCKED,
}
ODD_FILES = {
    **dict.fromkeys(ODD_NAMES, CUDA),
    os.fsdecode(b"latin\xe9.cu"): CUDA.encode() + b"// \xe9\0\n",
    "attack.cu": f"{CUDA}void f() {{ cudaFree(0); cudaVDPAUGetDevice(); }} // {ATTACK}\n",
}


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", FILES)


def report(tree, form, *flags):
    return run_hipls("report", "--format", form, *flags, cwd=tree).stdout.decode()


def rows_of(tree):
    return list(csv.DictReader(io.StringIO(report(tree, "csv"), newline="")))


def test_the_figures_add_up(tree):
    before = snapshot(tree)
    survey = json.loads(report(tree, "json"))
    assert snapshot(tree) == before
    assert (survey["fileCount"], survey["filesToPort"], survey["lines"]) == (5, 4, 15)
    assert survey["counts"] == {"blocker": 2, "hazard": 0, "review": 1, "automatic": 6, "note": ANY}
    assert survey["automaticShare"] == 0.666
    own_files = [each for each in survey["files"] if "vendored" not in each]
    for groups in (survey["libraries"], survey["rules"], survey["folders"], own_files):
        assert {work: sum(each["counts"][work] for each in groups) for work in survey["counts"]} == survey[
            "counts"
        ]
        assert groups[0]["counts"]["blocker"] == 2
    assert {each["name"]: each["counts"]["automatic"] for each in survey["libraries"]}["cuBLAS"] == 2
    assert [(each["count"], each["file"], each["line"]) for each in survey["blockers"]] == [
        (2, "src/blocked.cu", 2)
    ]
    assert [(each["name"], each["ported"]) for each in survey["vendored"]] == [("CUB", False), ("rng", True)]


def test_what_is_not_automatic_is_what_a_port_leaves(tree):
    counts = json.loads(report(tree, "json", "--exclude", "third_party"))["counts"]
    summary = run_hipls("port", "--write", "--exclude", "third_party", ".", cwd=tree).stderr.decode()
    assert f"{counts['automatic']} fixes" in summary
    assert f"{counts['blocker'] + counts['hazard'] + counts['review']} findings left" in summary


def test_the_least_rocm_is_that_of_the_newest_name(tree):
    assert json.loads(report(tree, "json"))["leastRocm"]["version"] < "7.0"
    write_tree(tree, {"new.cu": "void f() { cudaLaunchKernelExC(0, 0, 0); }\n"})
    assert json.loads(report(tree, "json"))["leastRocm"] == {
        "version": "7.0",
        "names": ["hipLaunchKernelExC"],
    }
    assert "Minimum ROCm version: 7.0 (for hipLaunchKernelExC)" in report(tree, "text")


@pytest.mark.parametrize("target, least", [("6.4", "6.2"), ("7.2", "7.0")])
def test_a_name_that_the_port_avoids_does_not_raise_the_least_rocm(target, least, tmp_path):
    write_tree(tmp_path, {".hipls.json": json.dumps({"rocmVersion": target})})
    write_tree(tmp_path, {"k.cu": "__global__ void k() { __syncwarp(); }\n"})
    assert json.loads(report(tmp_path, "json"))["leastRocm"]["version"] == least


def test_the_summary_puts_blockers_first(tree):
    text = report(tree, "text")
    parts = [
        "4 of 5 files",
        "66.6% of 9",
        "Blockers",
        "src/blocked.cu:2",
        "by library",
        "by rule",
        "by folder",
        "by file",
        "CUB stays",
    ]
    assert re.search(".*".join(map(re.escape, parts)), text, flags=re.S)


@pytest.mark.parametrize("form", ["text", "json", "csv", "html"])
def test_an_empty_tree_gives_a_report_too(form, tmp_path):
    assert report(tmp_path, form)


@pytest.mark.parametrize(
    "name, start", [("r.html", "<!DOCTYPE"), ("r.json", "{"), ("r.csv", "file,"), ("r", "tree:")]
)
def test_the_ending_of_the_output_picks_the_form(name, start, tree, tmp_path):
    run_hipls("report", "-o", tmp_path / name, tree)
    assert (tmp_path / name).read_text().startswith(start)


def test_the_csv_has_a_row_for_each_finding(tree):
    rows = rows_of(tree)
    found = [(row["file"], int(row["line"]), int(row["column"]), row["code"], row["message"]) for row in rows]
    keys = ("file", "line", "column", "code", "message")
    assert sorted(found) == sorted(tuple(each[key] for key in keys) for each in check(".", cwd=tree))
    assert [row["work"] for row in rows[:4]] == ["blocker"] * 3 + ["review"]


def test_no_cell_of_the_csv_is_a_formula(tmp_path):
    rows = rows_of(write_tree(tmp_path, {**ODD_FILES, " \t=1.cu": CUDA}))
    assert not [
        cell for row in rows for cell in row.values() if cell.lstrip().startswith(("=", "+", "-", "@"))
    ]
    assert {row["file"].removeprefix("'") for row in rows} >= set(ODD_NAMES)
    assert "'=1+1.cu" in {row["file"] for row in rows}


def test_odd_names_stay_text_in_json(tmp_path):
    survey = json.loads(report(write_tree(tmp_path, ODD_FILES), "json"))
    assert {each["name"] for each in survey["files"]} == {*ODD_NAMES, "attack.cu", "latin\ufffd.cu"}


def sarif_run(folder, *arguments, stdin=b""):
    log = json.loads(
        run_hipls("check", "--format", "sarif", *arguments, cwd=folder, stdin=stdin, status=(0, 1, 2)).stdout
    )
    jsonschema.validate(log, json.loads((TOOLS / "sarif-schema.json").read_text("utf-8-sig")))
    return log["runs"][0]


def test_sarif_validates_and_has_what_check_finds(tree):
    write_tree(tree, {**ODD_FILES, "c:d/a b.cu": CUDA, ".git/HEAD": ""})
    run = sarif_run(tree / "src", "..")
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    findings = check(".", cwd=tree)
    for result, finding in zip(run["results"], findings, strict=True):
        location = result["locations"][0]["physicalLocation"]
        uri = location["artifactLocation"]["uri"]
        assert re.fullmatch(r"([\w./~!$&'()*+,;=@-]|%[0-9A-F]{2})+", uri, flags=re.A)
        assert unquote_to_bytes(uri).decode(errors="replace") == finding["file"]
        assert (result["ruleId"], location["region"]["startLine"]) == (finding["code"], finding["line"])
        assert result["ruleId"] in rules
        assert result["level"] == {"information": "note", "hint": "note"}.get(
            finding["severity"], finding["severity"]
        )
    assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == tree.as_uri() + "/"


def test_sarif_counts_columns_in_utf16(tmp_path):
    text = "\ufeff/* é😀 */ cudaError_t e = cudaSuccess;\n"
    results = [
        each for each in sarif_run(tmp_path, "-", stdin=text)["results"] if each["ruleId"] == "cuda-api"
    ]
    regions = [each["locations"][0]["physicalLocation"]["region"] for each in results]
    assert [(each["startColumn"], each["endColumn"]) for each in regions] == [(11, 22), (27, 38)]


def with_sarif_fix(text, fix):
    (change,) = fix["artifactChanges"]

    def position(region, side):
        return {"line": region[f"{side}Line"] - 1, "character": region[f"{side}Column"] - 1}

    edits = [
        {
            "range": {side: position(each["deletedRegion"], side) for side in ("start", "end")},
            "newText": each["insertedContent"]["text"],
        }
        for each in change["replacements"]
    ]
    return apply_edits(text, edits)


@pytest.mark.parametrize("text", ["/* é😀 */ cudaError_t e = cudaSuccess;\r\n", NEEDS_SUPPORT])
def test_sarif_fixes_lead_to_the_port(tmp_path, text):
    ported = run_hipls("port", "--no-verify", "a.cu", cwd=write_tree(tmp_path, {"a.cu": text})).stdout
    for _ in range(5):
        results = sarif_run(write_tree(tmp_path, {"a.cu": text.encode()}), "a.cu")["results"]
        results.sort(key=lambda each: each["ruleId"] != "runtime-include")  # it needs a CUDA name left
        fixes = [each["fixes"][0] for each in results if each["properties"]["fix"] == "safe"]
        if not fixes:
            break
        assert fixes[0]["properties"]["kind"] == "safe"
        text = with_sarif_fix(text, fixes[0])
    assert text.encode() == ported


def test_sarif_fingerprints_survive_moves_and_tell_twins_apart(tmp_path):
    def fingerprints(folder, name, text):
        run = sarif_run(write_tree(tmp_path / folder, {name: text, ".git/HEAD": ""}), ".")
        return [
            each["partialFingerprints"]["hipls/v1"] for each in run["results"] if each["ruleId"] == "cuda-api"
        ]

    text = "void f(int *a) {\ncudaFree(a);\ncudaFree(a);\ncudaFree(0);\n}\n"
    first = fingerprints("one", "a.cu", text)
    assert len(set(first)) == 3 and first[0] == "b2e32fe596c6a616:1"
    moved = "cudaEvent_t added;\n" + text.replace("\n", "\r\n  ")
    assert fingerprints("two", "a.cu", moved)[1:] == first
    assert not set(fingerprints("three", "b.cu", text)) & set(first)


def test_sarif_tells_of_skipped_files(tmp_path):
    run = sarif_run(write_tree(tmp_path, {"a.cu": bytes(range(256))}), ".")
    assert run["results"] == [] and not run["invocations"][0]["executionSuccessful"]
    assert "binary" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser, tree, tmp_path):
    run_hipls("report", "-o", tmp_path / "report.html", write_tree(tree, ODD_FILES))
    browser.set_window_size(1300, 900)
    browser.get((tmp_path / "report.html").as_uri())
    yield browser
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def every(page, selector):
    return page.find_elements(By.CSS_SELECTOR, selector)


def shown_files(page):
    return [name.text for name in every(page, "#files .name") if name.is_displayed()]


@pytest.mark.slow
def test_the_page_draws_the_figures(page, tree):
    survey = json.loads(report(tree, "json"))
    assert every(page, "#share")[0].text == f"{survey['automaticShare']:.1%}"
    for chart, groups in (("library", "libraries"), ("rule", "rules"), ("folder", "folders")):
        rows = every(page, f"#by-{chart} tbody tr")
        totals = {
            each["name"]: sum(each["counts"].values()) - each["counts"]["note"] for each in survey[groups]
        }
        totals = {name: total for name, total in totals.items() if total}
        assert [every(row, "th")[0].text for row in rows] == list(totals)
        widths = [sum(part.rect["width"] for part in every(row, ".bar i")) for row in rows]
        scale = max(widths) / max(totals.values())
        assert widths == pytest.approx([total * scale for total in totals.values()], abs=4)
    tops = [every(page, selector)[0].rect["y"] for selector in ("#blockers", "#by-library", "#files")]
    assert tops == sorted(tops) and "hipCUB" in every(page, "#vendored")[0].text


@pytest.mark.slow
def test_a_blocker_leads_to_its_findings_beside_the_diff(page):
    every(page, "#blockers a")[0].click()
    (opened,) = every(page, "details[open]")
    findings, diff = every(opened, ".findings")[0], every(opened, ".diff")[0]
    assert "cudaVDPAUGetDevice" in findings.text
    assert every(diff, "ins")[0].text == "#include <hip/hip_runtime.h>"
    assert (
        findings.rect["y"] == diff.rect["y"] and findings.rect["x"] + findings.rect["width"] <= diff.rect["x"]
    )

    page.set_window_size(500, 800)
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_the_files_can_be_filtered(page):
    every(page, "#by-hand")[0].click()
    assert shown_files(page) == ["src/blocked.cu", "attack.cu", "math/arch.cu", "third_party/rng/rng.cu"]
    every(page, "#by-hand")[0].click()
    every(page, "#search")[0].send_keys("CUBLASHANDLE")
    assert shown_files(page) == ["math/blas.cu"]


@pytest.mark.slow
def test_source_text_and_names_stay_text_in_the_page(page):
    page.execute_script("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert set(shown_files(page)) >= {name.replace("\n", " ") for name in ODD_NAMES}
    texts = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
    for selector in ("del", "ins", ".findings pre"):
        assert any(ATTACK in text for text in page.execute_script(texts, selector))
    assert page.execute_script("return [window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        1,
    ]
