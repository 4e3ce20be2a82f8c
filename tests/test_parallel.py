from vestibstats import parallel


def test_short_steps_in_a_row_show_progress_and_a_lone_one_does_not(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(parallel, "monotonic", lambda: now[0])
    monkeypatch.setattr(parallel, "_CLOCK", type(parallel._CLOCK)(last_line=-99, last_item=-99))

    def step(name):
        def items():
            for _ in range(3):
                now[0] += 1
                yield

        list(parallel.progress(items(), name, 3))

    step("first")
    step("second")
    now[0] += 60
    step("later")
    assert capsys.readouterr().err == "second: 1 of 3\n"
