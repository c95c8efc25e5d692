from lpdata.pipeline.inputs.readers.payloads import Payloads
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, PAYLOAD_BYTES
from lpdata.stages.support.sandbox import payload_views

USUAL_BYTES = PAYLOAD_BYTES + MAX_RECORD_BYTES


def gathered(*bodies):
    payloads = Payloads(USUAL_BYTES)
    for body in bodies:
        payloads.append(body)
    return payloads.to_arrow()


def test_memory_is_not_lent_again_while_anything_views_it():
    column = gathered(b"first", None)
    (view,) = payload_views(gathered(b"second"))
    for _ in range(4):
        gathered(b"overwritten")
    assert column.to_pylist() == [b"first", None]
    assert view == b"second"


def test_memory_is_lent_again_once_it_is_free():
    def address():
        return gathered(b"page").dictionary.buffers()[2].address

    assert address() == address()


def test_a_file_may_outgrow_the_usual_size():
    large = b"x" * USUAL_BYTES
    assert gathered(b"page", large).to_pylist() == [b"page", large]
