"""What runs a Jupyter course, and knows nothing of its subject.

checking/ judges answers, study/ keeps the learner's folder, tables/ reads and saves spreadsheets,
and sliders/ makes figures live. A course describes itself to them with a `course.Course`.
"""
