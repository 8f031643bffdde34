"""Who can see and do what on the site, and what never leaves it."""

import re
import socket
import sys
from types import SimpleNamespace

import pytest
from helpers import HOST_FLAGS, flat, rows_of, run
from served_class import HOG, STOPS, Served, Visitor, due, eventually, roster

from hogstaff.cli import main
from hogstaff.site.app import create_app

ANYONE, SIGNED_IN = "nobody ada tess instructor", "ada tess instructor"
STUDENT, STAFF, INSTRUCTOR = "ada", "tess instructor", "instructor"
# Every route, in an order in which none spoils the next, with who may use it.
ROUTES = {
    "GET /": ANYONE,
    "GET /work": STUDENT,
    "POST /hand-ins": STUDENT,
    "GET /hand-ins/1": SIGNED_IN,
    "GET /hand-ins/1/file": SIGNED_IN,
    "POST /hand-ins/1/count": "ada instructor",
    "GET /leaderboard": SIGNED_IN,
    "POST /invitations": STUDENT,
    "POST /invitations/1": STUDENT,
    "GET /api/hog": STUDENT,
    "POST /api/hog": STUDENT,
    "GET /api/hand-ins/1": STUDENT,
    "POST /api/hand-ins/1/count": STUDENT,
    "GET /staff/": STAFF,
    "GET /staff/reports/class.html": STAFF,
    "GET /staff/pairs/": STAFF,
    "GET /staff/pairs/1": STAFF,
    "POST /staff/pairs/1": STAFF,
    "GET /staff/pairs/1/final": STAFF,
    "GET /course/": INSTRUCTOR,
    "GET /course/links": INSTRUCTOR,
    "POST /course/links": INSTRUCTOR,
    "POST /course/pairs/1/part": INSTRUCTOR,
    "POST /course/pairs/1/regrade": INSTRUCTOR,
    "POST /course/make/similar": INSTRUCTOR,
    "GET /course/errand": INSTRUCTOR,
    "POST /course/export": INSTRUCTOR,
    "GET /course/download/links": INSTRUCTOR,
    "GET /course/download/backup": INSTRUCTOR,
    "POST /course/release": INSTRUCTOR,
    "GET /final": STUDENT,
    "GET /in/TOKEN": ANYONE,
    "POST /out": SIGNED_IN,
}
NASTY = "</textarea><script>alert(1)</script><img src=x onerror=alert(2)>{{7*7}}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    teams = ("Ada", "Bo Cy", "Dee", "Eli", "Fay", "Gus", "Hal")
    served = Served(tmp_path_factory.mktemp("site"), course=due(days=-2), teams=teams)
    with served.running():
        served.visitor("ada").hand_in(HOG)
        yield served


@pytest.fixture
def released(site):
    boss = site.visitor("instructor")
    yield lambda: boss.post("/course/release")
    boss.post("/course/release", withdraw="1")


def test_the_table_of_routes_has_them_all():
    app = create_app(SimpleNamespace(url="http://127.0.0.1", secret="s", game="hog"))
    find = app.url_map.bind("").match
    listed = {find(route.split()[1], route.split()[0])[0] for route in ROUTES}
    assert listed == {rule.endpoint for rule in app.url_map.iter_rules()}


def test_each_route_is_open_to_its_roles_and_to_nobody_else(site, released):
    people = {name: site.visitor(name.replace("nobody", "")) for name in ANYONE.split()}
    for route, allowed in ROUTES.items():
        method, path = route.split()
        for name, visitor in people.items():
            own = path.replace("TOKEN", visitor.token or people["tess"].token)
            visitor = site.visitor() if name == "nobody" else visitor
            reply = visitor.get(own) if method == "GET" else visitor.post(own)
            if name in allowed.split():
                assert reply.status in (200, 409, 422), (route, name, reply.data)
            else:
                assert reply.status == (401 if name == "nobody" else 403), (route, name)
            policy = reply.headers["Content-Security-Policy"]
            assert policy.startswith("default-src 'none'") and "unsafe" not in policy
            assert (
                "frame-ancestors 'none'" in policy and reply.headers["Cache-Control"] == "no-store"
            )


def test_a_student_sees_only_their_own_pairs_work(site):
    number = site.visitor("bo").hand_in(STOPS + "# Bo's secret\n")
    for name, status in (("cy", 200), ("dee", 404)):
        visitor = site.visitor(name)
        for path in ("/hand-ins/{}", "/hand-ins/{}/file", "/api/hand-ins/{}"):
            assert visitor.get(path.format(number)).status == status
        for path in ("/hand-ins/{}/count", "/api/hand-ins/{}/count"):
            assert visitor.post(path.format(number)).status == status
    board = eventually(
        lambda: "You are" in (r := site.visitor("cy").get("/leaderboard")).text and r
    )
    assert "Example" not in board.soup.main.text and len(board.soup.select("tbody tr")) > 1


def test_no_page_of_a_students_has_a_partners_oral_a_key_or_a_staff_comment(site, released):
    bo, cy, tess = (site.visitor(name) for name in ("bo", "cy", "tess"))
    number, (one, other) = bo.hand_in(STOPS), (site.person(name) for name in ("bo", "cy"))
    typed = {f"oral_{one}": "13.37", f"oral_{other}": "17.71", f"comment_{other}": "Seemed lost"}
    tess.mark(one, **typed, line="12", comment="A kind word")
    key = flat(eventually(lambda: tess.get(f"/staff/pairs/{one}").soup.select_one(".answer")).text)

    def everything():
        paths = (
            "/work",
            f"/hand-ins/{number}",
            "/leaderboard",
            "/final",
            f"/api/hand-ins/{number}",
        )
        return flat(" ".join(cy.get(path).soup.text for path in paths))

    assert not re.search(r"13\.37|17\.71|Seemed lost|A kind word", everything())
    released()
    seen = everything()
    assert "17.71" in seen and "A kind word" in seen
    assert not any(secret in seen for secret in ("13.37", "Seemed lost", key))


@pytest.mark.parametrize(
    "name",
    ["links.csv", "secret-seed.txt", "record/class.db", "oral/../links.csv", "%2e%2e/log.txt"],
)
def test_a_ta_gets_no_other_file_of_the_folder(site, name):
    assert site.visitor("tess").get(f"/staff/reports/{name}").status == 404


def test_a_form_from_another_site_or_a_cookie_alone_does_nothing(site):
    dee = site.visitor("dee")
    dee.csrf, dee.token = site.visitor("eli").csrf, ""
    assert dee.upload(HOG).status == 400
    assert dee.get("/api/hog", HOG.encode()).status == 401
    assert dee.counting() is None


def test_a_link_works_again_and_again_until_it_is_replaced(site):
    old, scanner, eli, boss = site.links["eli"], *map(site.visitor, ("eli", "eli", "instructor"))
    assert scanner.get("/work").status == eli.get("/work").status == 200
    button = boss.get("/course/links").soup.select_one('[aria-label*="Eli"]')
    shown = boss.post("/course/links", link=button["value"]).text
    assert old != site.links["eli"] and site.links["eli"] in shown
    assert [eli.get(path).status for path in ("/work", "/api/hog", f"/in/{eli.token}")] == [
        401,
        401,
        403,
    ]
    assert site.visitor("eli").get("/work").status == 200
    assert boss.post("/course/links", link=button["value"]).status == 409


def test_users_text_stays_text_on_every_page(site, released):
    listed = site.folder / "roster.csv"
    listed.write_text(listed.read_text() + f"ivo,{NASTY},=ivo@example.edu,\n")
    ivo, boss = (
        site.visitor(eventually(lambda: "ivo" in site.links and "ivo")),
        site.visitor("instructor"),
    )
    assert "'=ivo@" in (site.out / "links.csv").read_text()
    raises = HOG.replace("pig_out = True", f"print({NASTY!r}); raise ValueError({NASTY!r})")
    number, person = ivo.hand_in(f"# {NASTY}\n{raises}"), site.person("ivo")
    pages = [ivo.upload("%PDF", NASTY), boss.mark(person, oral=NASTY, note=NASTY)]
    pages.append(boss.mark(person, note=NASTY, ta=NASTY, line="1", comment=NASTY))
    released()
    pages += [ivo.get(path) for path in ("/work", f"/hand-ins/{number}", "/final")]
    paths = ("/staff/", "/staff/reports/class.html", "/course/", "/course/links")
    pages += [
        boss.get(path) for path in (*paths, "/staff/pairs/?find=%22%3E%3Cimg%3E", "/staff/pairs/")
    ]
    for page in pages:
        assert not page.soup.select("img") and len(page.soup.select("script")) < 2, page.url
    assert sum(NASTY in page.text for page in pages) >= len(pages) - 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains submitted code")
def test_submitted_code_reads_no_link_and_reaches_no_site(site):
    paths = [
        str(site.out / name) for name in ("links.csv", "record/class.db", "record/class.db-wal")
    ]
    code = f"""
def roll_dice(num_rolls, dice=None):
    import socket
    doors = [lambda path=path: open(path, "rb").close() for path in {paths}]
    doors.append(lambda: socket.create_connection(("127.0.0.1", {site.address.rpartition(":")[2]})))
    opened = 0
    for door in doors:
        try:
            door()
            opened += 1
        except OSError:
            pass
    raise ValueError("doors opened: " + str(opened))
"""
    fay = site.visitor("fay")
    assert "doors opened: 0" in fay.get(f"/hand-ins/{fay.hand_in(HOG + code)}").text


@pytest.mark.parametrize("header", [{"Host": "hog.example.edu"}, {"X-Forwarded-For": "10.0.0.1"}])
def test_without_an_https_url_it_serves_only_its_own_machine(site, header):
    reply = site.visitor().get(f"/in/{site.visitor('gus').token}", **header)
    assert reply.status == 403 and "--url" in reply.text and not reply.headers["Set-Cookie"]


def test_behind_a_proxy_it_serves_only_https_and_logs_no_link(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    served = Served(tmp_path, "pig", teams=["Ada"])
    with served.running("--url", "https://cs.example.edu/pig/", "--port", port):
        rows = rows_of(served.out / "links.csv")
        assert list(rows[0]) == ["id", "name", "email", "role", "link"]
        assert [row["role"] for row in rows] == ["instructor", "ta", "ta", "student"]
        path = served.links["ada"].removeprefix("https://cs.example.edu")
        visitor = Visitor(f"http://127.0.0.1:{port}")
        for headers in ({}, {"X-Forwarded-Proto": "http"}):
            assert visitor.get(path, **headers).status == 403
        with socket.create_connection(("127.0.0.1", port)) as raw:
            raw.sendall(f"GET {path} HTTP/1.0\r\nX-Forwarded-Proto: https\r\n\r\n".encode())
            head = raw.makefile().read()
        assert "Location: /pig/" in head and "Secure; HttpOnly; Path=/pig; SameSite=Lax" in head
        again = run("-m", "hogstaff", "serve", "pig", "--out", served.out, *HOST_FLAGS)
        assert again.returncode == 2 and "being served already" in again.stderr
    before = served.links
    with served.running("--tas", "tess tutor", "Uma Usher"):
        assert set(served.links) == {"instructor", "tess", "uma", "ada"}
        assert all(served.links[name] == before[name] for name in ("instructor", "tess", "ada"))
    assert "/in/" not in served.log and "Stopped" in served.log
    assert not list(served.out.glob("record/class.db-*"))  # One file is the whole record again.


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--url", "http://hog.example.edu", "--roster", "roster.csv"], "plain HTTP"),
        (["--url", "hog.example.edu", "--roster", "roster.csv"], "such as https://"),
        (["--port", "70000", "--roster", "roster.csv"], "--port"),
        ([], "needs --roster"),
    ],
)
def test_a_site_that_would_not_do_is_refused_before_it_has_a_folder(
    tmp_path, monkeypatch, capsys, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(roster("Ada"))
    assert main(["serve", "hog", "--out", "marks", *flags]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "marks").exists()
