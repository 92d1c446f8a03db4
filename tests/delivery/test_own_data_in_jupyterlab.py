"""Lesson 16 as a template, in a real JupyterLab."""

from playwright.sync_api import expect

from tests.delivery.test_jupyterlab import choose, launched, run_whole


def test_a_slip_in_the_settings_ends_run_all_with_its_cause_in_view(tmp_path, page):
    with launched(tmp_path, windowing="none") as server:
        notebook = run_whole(page, server, "16_your_own_data.ipynb")
        last = notebook.locator(".jp-CodeCell", has_text="report.confirm()")
        expect(last).to_contain_text("is complete")
        (saved := tmp_path / "lessons" / "penguins-predictions.csv").unlink()

        notebook.locator(".cm-content", has_text='target = "sex"').click()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text('\npath = "C:\\Users\\me\\churn.csv"')
        choose(page, "Run", "runmenu:run-all")
        cause = last.get_by_text("The cell that sets path failed (SyntaxError").last
        expect(cause).to_be_attached()
        expect(notebook.get_by_text("No report. The cell that sets path").first).to_be_attached()
        expect(last).to_be_in_viewport()
        assert not saved.exists()
        page.goto("about:blank")
