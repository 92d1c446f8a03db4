// Once for each launch: go to the cell where the learner stopped, and offer to run those above.
(() => {
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);

  async function resume(app) {
    const place = config.coursePlace; // from server.py
    if (!place || config.treePath !== place.notebook) return;
    if (localStorage.getItem("course-launch") === place.launch) return;
    localStorage.setItem("course-launch", place.launch);

    await app.restored;
    const panel = await app.commands.execute("docmanager:open", { path: place.notebook });
    await panel.context.ready;
    await panel.revealed;
    if (!place.cell) return;
    panel.setFragment(`#cell-id=${place.cell}`);

    app.commands.addCommand("course:catch-up", {
      execute: async () => {
        await app.commands.execute("docmanager:open", { path: place.notebook });
        await app.commands.execute("notebook:run-all-above");
      },
    });
    app.commands.execute("apputils:notify", {
      message: "You stopped here. Python has started afresh, so run the cells above to carry on.",
      type: "info",
      options: {
        autoClose: false,
        actions: [{ label: "Run the cells above", commandId: "course:catch-up" }],
      },
    });
  }

  // JupyterLab loads an extension through these two functions. This one imports nothing, so it
  // needs no build step. `activate` must not wait for `resume`, which waits for every plugin.
  const plugin = { id: "course-resume:plugin", autoStart: true, activate: (app) => void resume(app) };
  (window._JUPYTERLAB ??= {})["course-resume"] = {
    init: () => {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
