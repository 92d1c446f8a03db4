"""Tell the kinds of cell apart, in a notebook that has been put together for grading."""

from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def has_points(cell: NotebookNode) -> bool:
    return is_grade(cell) or is_task(cell)


def is_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and cell.cell_type == "code" and not is_solution(cell)


def is_theirs(cell: NotebookNode) -> bool:
    """Whether the student wrote it. Notebooks that earlier releases graded do not say."""
    unlabelled = cell.cell_type == "code" and "nbgrader" not in cell.metadata
    return is_solution(cell) or cell.metadata.get("theirs", unlabelled)


def written(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Their cells, less the answers that they left blank."""
    return [cell for cell in cells if is_theirs(cell) and not cell.metadata.get("blank")]


def pictures(cell: NotebookNode) -> dict[str, dict[str, str]]:
    """The pasted pictures that a cell's text still refers to."""
    text = f"{cell.source} {unquote(cell.source)}"
    return {k: v for k, v in cell.get("attachments", {}).items() if f"attachment:{k}" in text}


def sections(notebook: NotebookNode) -> list[list[NotebookNode]]:
    """The cells, task by task. A task ends with its points and what the student put after them."""
    tasks: list[list[NotebookNode]] = [[]]
    for cell in notebook.cells:
        opens_another = "nbgrader" in cell.metadata or not is_theirs(cell)
        if opens_another and any(map(has_points, tasks[-1])):
            tasks.append([])
        tasks[-1].append(cell)
    return tasks
