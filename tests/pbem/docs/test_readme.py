from tests.pbem.docs.pages import blocks
from tests.support.club import on_sqlite
from tests.support.hosting import NATO


@on_sqlite
def test_its_exchange_of_mails_is_what_the_referee_says(host):
    orders, proposal, report = blocks("README.md", "text")
    host.start(pact="easy", seed=1, scenario="tutorial")
    (mail,) = host.serve()
    while mail.kind == "check" or mail.body.lesson.title != "Attacking":
        answer = ["confirm"] if mail.kind == "check" else mail.body.lesson.answer
        (mail,) = host.write(NATO, "\n".join(answer))
    for sent, shown in ((orders, proposal), ("confirm", report)):
        (mail,) = host.write(NATO, sent)
        for excerpt in shown.split("...\n"):
            assert excerpt in mail.text
