import pytest
from book import ROOT, execute, notebooks


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: str(path.relative_to(ROOT / "nbs")))
def test_notebook_runs_without_an_error_or_a_warning(path):
    outputs = [output for cell in execute(path).cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if "Warning:" in output.get("text", "")] == []
