from tests.cardrules._lab.fuzz import fuzz_answers, fuzz_folder


def test_a_damaged_answer_is_read_or_forfeits():
    seen = fuzz_answers(seed=1, cases=3000)
    assert min(seen["read"], seen["refused"]) > 50


def test_a_damaged_results_folder_is_read_rightly_or_refused(tmp_path):
    seen = fuzz_folder(seed=1, cases=150, scratch=tmp_path)
    assert min(seen["read"], seen["refused"]) > 5
