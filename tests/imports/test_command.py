def test_the_command_imports_without_a_worker_and_reports_bad_rows(desk, save):
    file = save("Headline;evidence;label\nfine;b;Refute\nnot yet;b;Refuted\n")
    refused = desk.run("import", file, "--column", "evidence=Nope", check=False)
    assert (refused.returncode, "no column called Nope" in refused.stderr) == (1, True)

    first = desk.run("import", file, "--column", "claim=Headline", check=False)
    assert (first.returncode, first.stdout) == (1, "Added 1 check. 1 row could not be imported.\n")
    assert "line 3: label: “Refuted” is not a label" in first.stderr

    fixed = file.with_name("claims.bad-rows.csv")
    fixed.write_bytes(fixed.read_bytes().replace(b",Refuted", b",Refute"))
    assert desk.run("import", fixed, "--column", "claim=Headline").stdout == "Added 1 check.\n"


def test_two_imports_of_one_file_at_once_add_each_row_once(desk, save):
    file = save(
        "claim,evidence,tags\n" + "".join(f"claim {n},evidence {n % 700},t{n % 9}\n" for n in range(3000))
    )

    assert [process.wait(60) for process in [desk.start("import", file), desk.start("import", file)]] == [
        0,
        0,
    ]

    count = "from factcheck.claims.models import Check; print(Check.objects.count())"
    assert desk.run("shell", "-v0", "-c", count).stdout == "3000\n"
