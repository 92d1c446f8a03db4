"""A tab of mylogit.py that was opened before a cell saved a task, in a real JupyterLab."""

from playwright.sync_api import expect

from tests.delivery.test_jupyterlab import launched, run_in, save, wait_for_kernel

CELL = """from course_utils.exercises.labs import save_cell
h = 0.25
def sigmoid(z): return h
save_cell()"""


def test_an_open_tab_saves_its_own_edits_round_a_task_from_a_cell(tmp_path, page):
    file = tmp_path / "lessons" / "mylogit.py"
    editor = page.locator(".jp-FileEditor .cm-content")

    def type_at_the_end(text):
        editor.click()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text(text)

    with launched(tmp_path) as server:
        page.goto(server["first_page"])
        wait_for_kernel(page)
        page.locator(".jp-DirListing-item", has_text=file.name).dblclick()
        expect(editor).to_contain_text("my own library")
        page.get_by_role("tab", name="00_start_here").click()
        page.locator(".jp-Notebook:visible h1").click()
        page.keyboard.press("b")
        cell = page.locator(".jp-CodeCell.jp-mod-active:visible")
        expect(run_in(page, cell, CELL)).to_contain_text("Saved in mylogit.py: sigmoid, h.")

        page.get_by_role("tab", name=file.name).click()
        type_at_the_end("\nFIRST = 1\n")
        save(page, overwrite=True)
        type_at_the_end("SECOND = 2\n")  # the tab still has the stub, and is no longer asked
        save(page)
        exec(text := file.read_text(encoding="utf-8"), library := {})
        assert (library["sigmoid"](0), library["FIRST"], library["SECOND"]) == (0.25, 1, 2)

        type_at_the_end("h = 3\n")
        page.keyboard.press("Control+s")
        expect(page.locator(".jp-Dialog")).to_contain_text("A cell has saved a different h")
        assert file.read_text(encoding="utf-8") == text
        page.goto("about:blank")
