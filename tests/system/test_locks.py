from quillprint.system.locks import hold, is_held


def test_only_a_holder_counts_and_the_file_stays_readable(tmp_path):
    (path := tmp_path / "claim").write_bytes(b"token")
    with path.open("rb") as one, path.open("rb") as other:
        assert [is_held(one), is_held(other)] == [False, False]
    with path.open("rb") as asking:
        with path.open("ab") as holder:
            hold(holder)
            assert is_held(asking)
            assert asking.read() == b"token"
        assert not is_held(asking)
