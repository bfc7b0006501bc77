"""--rename follows a file into the build files, whatever characters its name holds."""

import pytest
from support.cli import run_hipls, write_tree

KERNEL = "__global__ void kernel() {}\n"
RENAMED = ["my kernel.cu", "my dir/a (1).cu", "it's.cu", "a,b=c@[2].cu", "x#y.cu", "plain.cu", "ядро 2.cu"]
# Each ends like a file that is renamed.
KEPT = ["not plain.cu", "kept/my kernel.cu"]

# A % marks each ending that must change.
SPELLINGS = {
    "CMakeLists.txt": [
        'x("my kernel.%" my\\ kernel.% [[my kernel.%]] [=[a,b=c@[2].%]=])',
        'x("plain.%;my kernel.%;my dir/a (1).%" my\\ dir/a\\ \\(1\\).%)',
        'x("$<$<BOOL:${A}>:my kernel.%>" "$<IF:${A},my kernel.%,a$<COMMA>b=c@[2].%>")',
        'x("${CMAKE_CURRENT_SOURCE_DIR}/my kernel.%" "${DIR}/my kernel.%")',
        'x("it\'s.%" "x#y.%" x\\#y.% "ядро 2.%") # my kernel.cu',
        'x("tool -c plain.% -o out" "tool \\"my kernel.%\\"" not plain.%)',
        'x("not plain.cu" "kept/my kernel.cu" "${CMAKE_CURRENT_LIST_DIR}/kept/my kernel.cu")',
    ],
    "Makefile": [
        "my\\ kernel.%.o: my\\ kernel.% my\\ dir/a\\ (1).% x\\#y.%",
        '\tcc "my kernel.%" \'my dir/a (1).%\' "it\'s.%" it\\\'s.% "my dir"/a\\ \\(1\\).%',
        "S = $(wildcard my\\ kernel.% my?kernel.%) $(DIR)/my\\ kernel.% not plain.%",
        'K = not\\ plain.cu "not plain.cu" kept/my\\ kernel.cu',
    ],
    "setup.py": [
        "s = ['my kernel.%', \"it's.%\", 'it\\'s.%', r'my dir/a (1).%', 'x#y.%']",
        "s = [f'{here}/my kernel.%', join(here, 'a,b=c@[2].%')] + 'plain.% plain.%'.split()",
        "k = ['not plain.cu', 'kept/my kernel.cu', self.cu, f'{self.cu} has .cu files']",
    ],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_name(name, tmp_path):
    text = "\n".join(SPELLINGS[name]) + "\n"
    write_tree(tmp_path, {name: text.replace(".%", ".cu"), **dict.fromkeys(RENAMED + KEPT, KERNEL)})
    run_hipls("port", "--write", "--rename", name, *RENAMED, cwd=tmp_path)
    assert (tmp_path / name).read_text() == text.replace(".%", ".hip")
    assert all((tmp_path / each).with_suffix(".hip").exists() for each in RENAMED)
