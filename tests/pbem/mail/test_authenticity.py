import pytest

from pbem.mail.reading.authenticity import authenticity
from pbem.mail.reading.incoming import read_mail

MX = "mx.example.net"
PASS, FAIL = "dmarc=pass header.from=example.org", "dmarc=fail (p=NONE) header.from=example.org"
MICROSOFT = (
    "spf=none (sender IP is 192.0.2.1)\r\n smtp.mailfrom=example.org; dkim=none (not signed)"
    "\r\n header.d=none;dmarc={} action=none header.from=example.org;compauth=pass reason=100"
)


@pytest.mark.parametrize(
    ("trusted", "headers", "verdict"),
    [
        (MX, [f"{MX}; {PASS}"], "passed"),
        (MX, [f"{MX} 1; spf=pass smtp.mailfrom=example.org; {FAIL}"], "failed"),
        ("Example.net", [f"mx3.example.net; {FAIL}"], "failed"),
        (MX, [f"{MX}; dkim=pass header.i=@mail.example.org"], "passed"),
        (MX, [f'{MX}; spf=pass smtp.mailfrom="nato@example.org"'], "passed"),
        (MX, [f"{MX}; dkim=pass header.d=example.com"], "unknown"),
        (MX, [f"{MX}; spf=fail smtp.mailfrom=example.org"], "unknown"),
        (MX, [f"{MX}; {FAIL}", f"{MX}; {PASS}"], "failed"),
        (MX, [f"other.example.com; {PASS}", f"{MX}; {PASS}"], "unknown"),
        (MX, [f"{MX}; spf=none (a (b); {PASS} ) smtp.mailfrom=example.com"], "unknown"),
        (MX, [f'{MX}; spf=none smtp.mailfrom="a; {PASS} "@example.com'], "unknown"),
        (MX, [MICROSOFT.format("pass")], "unknown"),
        ("microsoft", [MICROSOFT.format("pass")], "passed"),
        ("microsoft", [MICROSOFT.format("fail")], "failed"),
        ("microsoft", [f"mx.microsoft.com 1; {MICROSOFT.format('pass')}"], "passed"),
        ("microsoft", [f"mx.microsoft.com 1; {MICROSOFT.format('fail')}"], "failed"),
        ("MX.Microsoft.com", [f"mx.microsoft.com 1; {MICROSOFT.format('fail')}"], "failed"),
        ("mx.microsoft.com", [MICROSOFT.format("fail")], "failed"),
        ("microsoft", [f"mx.microsoft.com.example.net 1; {PASS}"], "unknown"),
        ("microsoft", [f"{MX}; {PASS}"], "unknown"),
        ("", [f"{MX}; {FAIL}"], "unknown"),
        (MX, [], "unknown"),
    ],
)
def test_only_the_topmost_header_of_the_trusted_server_counts(trusted, headers, verdict):
    head = "".join(f"Authentication-Results: {value}\r\n" for value in headers)
    mail = read_mail(f"{head}From: nato@example.org\r\n\r\nend".encode())
    assert authenticity(mail, trusted) == verdict
