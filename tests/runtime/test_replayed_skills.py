def test_a_recordings_skills_are_off_in_the_home_that_it_makes(home, tmp_path):
    (file := tmp_path / "echo.py").write_text("def run(text):\n    return text\n")
    home.run("skills", "propose", file)
    home.run("skills", "approve", "echo", "--yes")
    home.run("export", tape := tmp_path / "tape.jsonl")

    played = home.run("replay", tape, "--into", tmp_path / "copy")

    home.env["HEXFLOW_HOME"] = str(tmp_path / "copy")
    assert "hexflow skills on echo" in played.stderr
    assert [skill["state"] for skill in home.json("skills", "list")] == ["off"]
    home.run("skills", "on", "echo")
    assert home.run("skills", "run", "echo", "hi").stdout == "hi\n"
