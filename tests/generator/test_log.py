import pytest

from explorable.cache.log import DamagedLog, Log


def test_a_log_cut_anywhere_keeps_whole_batches_and_can_be_added_to(tmp_path):
    path = tmp_path / "log"
    log = Log(path)
    ends = []
    for key in range(3):
        log.append([(key, b"x" * key), (key + 10, b"y")])
        ends.append(path.stat().st_size)
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        Log(path).append([(99, b"new")])
        kept = [key for key, end in enumerate(ends) if end <= length]
        assert Log(path).index.keys() == {*kept, *(key + 10 for key in kept), 99}
        assert list(Log(path).read([*kept, 99])) == [*(b"x" * key for key in kept), b"new"]
    path.write_bytes(whole[:-1] + b"z")
    with pytest.raises(DamagedLog):
        list(Log(path).read([12]))


def test_a_log_sheds_settings_that_no_longer_exist(tmp_path):
    log = Log(tmp_path / "log")
    log.append([(key, bytes([key]) * 100_000) for key in range(30)])
    log.keep_only([3, 4])
    assert log.path.stat().st_size < 201_000
    assert list(Log(log.path).read([4])) == [b"\x04" * 100_000]
