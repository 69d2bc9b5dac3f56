import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from flint import ctx

import gtproofs


def test_threads_get_the_serial_answers_and_leave_the_precision_alone():
    calls = [
        partial(gtproofs.risk, "gt", 40, k, "zipf:m=9,s=1.5", digits=9 + 30 * k) for k in range(4)
    ]
    calls += [partial(gtproofs.bound, "gt", 30, k) for k in range(2)]
    calls += [partial(gtproofs.prove, f"{k} + x <= exp(x)") for k in range(2)]
    serial = [call().to_json() for call in calls]
    with ctx.workprec(17), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda call: call().to_json(), calls * 2)) == serial * 2
        assert (ctx.prec, ctx.cap) == (17, 10)


def test_a_public_function_can_be_sent_to_a_process_pool():
    assert pickle.loads(pickle.dumps(gtproofs.risk)) is gtproofs.risk
