from hypothesis import given
from hypothesis import strategies as st

from kg.text_files import read_text


@given(st.text("aZ .|-\n\r°é’•液😀", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_read_as_it_was_written(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text
